import { estimateTokens } from '../../text/tokens';
import { numbered } from '../source-lines';
import type { ContextAnswer } from './answer';
import { fitBudget } from './fit-budget';
import type { Passage } from './passages';
import { fitsBudget, renderAnswer, renderWhole } from './render';

/** Of the budget, for the list of files, what goes with them, the uses and the notes. */
const OUTLINE_SHARE = 0.22;
/** Below this, in tokens, the outline may take more than its share. */
const LEAST_OUTLINE = 350;
/** A passage worth less than this share of the best one is not worth reading, whatever the budget. */
const LEAST_WORTH = 0.002;
const DEFAULT_BYTES = 64_000;

/** An answer with source: a short outline, and then the passages that are worth most, as far as the budget goes. */
export function fitSource(
  full: ContextAnswer,
  passages: readonly Passage[],
  outlineShare = OUTLINE_SHARE,
): ContextAnswer {
  const { maxTokens = Infinity, maxBytes = Infinity } = full.budget;
  const part = (whole: number, least: number): number =>
    Math.min(whole, Math.max(least, Math.floor(whole * outlineShare)));
  const budget = { maxTokens: part(maxTokens, LEAST_OUTLINE), maxBytes: part(maxBytes, 3.5 * LEAST_OUTLINE) };
  const outline = { ...fitBudget({ ...full, budget }), budget: full.budget };
  const listed = new Set(outline.items.map(({ id }) => id));
  const ranked = passages.filter(({ file }) => listed.has(file)).sort((a, b) => b.worth - a.worth);
  const worthwhile = ranked.filter(({ worth }) => worth >= LEAST_WORTH * ranked[0]!.worth);

  const withFirst = (amount: number): ContextAnswer => ({
    ...withPassages(outline, worthwhile.slice(0, amount)),
    truncated: outline.truncated || amount < worthwhile.length,
  });
  const limits = Number.isFinite(Math.min(maxTokens, maxBytes)) ? full.budget : { maxBytes: DEFAULT_BYTES };
  let [fits, tooMany] = [0, worthwhile.length + 1];
  while (tooMany - fits > 1) {
    const amount = (fits + tooMany) >> 1;
    if (fitsBudget(renderWhole(withFirst(amount)), limits)) fits = amount;
    else tooMany = amount;
  }
  const answer = withFirst(fits);
  return { ...answer, approxTokens: estimateTokens(renderAnswer(answer)) };
}

function withPassages(outline: ContextAnswer, passages: readonly Passage[]): ContextAnswer {
  const items = outline.items.map((item) => {
    const own = passages
      .filter(({ file }) => file === item.id)
      .flatMap(({ heading, lines }) => [heading ?? [], lines].flat());
    const excerpts = [...new Set(own)].sort((a, b) => a.line - b.line);
    return excerpts.length > 0 ? { ...item, excerpts, text: numbered(excerpts) } : item;
  });
  return { ...outline, items };
}
