import { addToList } from '../../model/list-map';
import type { Statement, StatementLink, StatementType } from '../../model/memory';
import { stemsOf } from '../../text/words';

const UNRESOLVED_AFTER_MS = 7 * 86_400_000;
/** Of the earlier statements that have a word, only the latest are compared, which keeps the work linear. */
const LOOKED_BACK = 60;
const MOST_LINKS = 3;
/** How much of the shorter statement's topic two must share. Within one conversation, less will do. */
const LEAST_SHARE = { near: 0.3, far: 0.5 };

/** Words that mark a type of statement, and say nothing of its topic. */
const CUES =
  'decided decision chose chosen opted settled agreed went go going use using keep stick switch instead rather let ll ' +
  've re assume assuming assumption guess want need like please add added implement implemented fix fixed make now ' +
  'because reason turns out found not no never don doesn isn all also just only new ok yes up after before more set';
const NEGATION = /\b(?:not|never|no|cannot|wrong|false|fail(?:s|ed)?|only)\b|n't\b/i;
const REVERSAL = /\b(?:instead|rather than|no longer|switch|replace|after all|revert|drop)/i;
const QUANTITY =
  /(?:(under|below|less than|at most|within|fewer than)|(over|above|more than|at least))? ?(\d[\d,]*(?:\.\d+)?) ?(%|[a-z]+)/gi;
const UNITS: Record<string, [string, number] | undefined> = {
  ms: ['time', 1],
  s: ['time', 1e3],
  second: ['time', 1e3],
  minute: ['time', 6e4],
  kb: ['size', 1],
  mb: ['size', 1e3],
  gb: ['size', 1e6],
};

interface Pair {
  earlier: Statement;
  later: Statement;
  shared: number;
  share: number;
}

/** Links each statement to earlier ones on its topic, and moves their states on. They come oldest first. */
export function relate(statements: Statement[], now: number): void {
  const cues = new Set(stemsOf(CUES));
  const topics = statements.map(({ text }) => new Set(stemsOf(text).filter((stem) => !cues.has(stem))));
  const having = new Map<string, number[]>();
  for (const [at, later] of statements.entries()) {
    const counts = new Map<number, number>();
    for (const stem of topics[at]!) {
      // Decisions and assumptions are rare, and must not be crowded out.
      for (const key of [stem, `!${stem}`])
        for (const other of having.get(key)?.slice(-LOOKED_BACK) ?? []) counts.set(other, (counts.get(other) ?? 0) + 1);
      const key = later.type === 'decision' || later.type === 'assumption' ? `!${stem}` : stem;
      addToList(having, key, at);
    }
    const pairs: Pair[] = [];
    for (const [other, shared] of counts) {
      const earlier = statements[other]!;
      const share = shared / Math.min(topics[other]!.size, topics[at]!.size);
      const isNear = earlier.conversation === later.conversation;
      const isEnough =
        shared >= (earlier.chunk === later.chunk ? 1 : 2) && share >= LEAST_SHARE[isNear ? 'near' : 'far'];
      if (isEnough) pairs.push({ earlier, later, shared, share });
    }
    for (const pair of pairs.sort((a, b) => b.share - a.share).slice(0, 4 * MOST_LINKS)) {
      connect(pair, () => [...topics[at]!].every((stem) => stemsOf(pair.earlier.text).includes(stem)));
    }
  }
  for (const it of statements) {
    const isOpen = it.type === 'intent' && (it.state === 'proposed' || it.state === 'active');
    if (isOpen && now - Date.parse(it.date) > UNRESOLVED_AFTER_MS) it.flags.push('unresolved');
  }
}

function connect({ earlier, later, shared, share }: Pair, isRepeat: () => boolean): void {
  const is = (before: StatementType[], after: StatementType[]): boolean =>
    before.includes(earlier.type) && after.includes(later.type);
  const link = (from: Statement, type: StatementLink['type'], to: Statement): void =>
    void from.links.push({ type, to: to.id });
  const flag = (on: Statement, name: Statement['flags'][number]): void => {
    if (!on.flags.includes(name)) on.flags.push(name);
  };
  const isOpen = earlier.state === 'proposed' || earlier.state === 'active';

  if (is(['decision'], ['decision'])) {
    // Decisions of one exchange, and one said again, stand together.
    const differs = !isRepeat() || NEGATION.test(earlier.text) !== NEGATION.test(later.text);
    const replaces =
      shared >= 2 &&
      differs &&
      (REVERSAL.test(later.text) || (earlier.chunk !== later.chunk && share >= LEAST_SHARE.far));
    if (!isOpen) return;
    link(later, replaces ? 'supersedes' : 'links_to', earlier);
    if (!replaces) return;
    earlier.state = 'superseded';
    flag(earlier, 'superseded');
  } else if (is(['assumption'], ['result', 'insight']) && isOpen) {
    const agrees = agreement(earlier.text, later.text);
    link(later, agrees === undefined ? 'links_to' : agrees ? 'verifies' : 'contradicts', earlier);
    if (agrees !== undefined) earlier.state = agrees ? 'done' : 'contradicted';
    if (agrees === false) flag(earlier, 'contradicted');
  } else if (is(['intent'], ['outcome', 'result']) && isOpen) {
    link(earlier, 'results_in', later);
    earlier.state = 'done';
  } else if (is(['intent'], ['decision']) && isOpen) {
    link(later, 'derived_from', earlier);
    earlier.state = 'active';
  } else if (is(['question'], ['decision', 'why', 'insight', 'result', 'outcome']) && isOpen) {
    link(later, 'answers', earlier);
    earlier.state = 'done';
  } else if (is(['decision'], ['outcome'])) link(earlier, 'results_in', later);
  else if (later.links.length >= MOST_LINKS) return;
  else if (is(['result', 'outcome', 'argue', 'why'], ['insight'])) {
    link(later, 'derived_from', earlier);
    flag(later, 'researched');
  } else if (is(['why', 'argue', 'insight', 'result'], ['decision'])) link(later, 'derived_from', earlier);
  else if (is(['decision', 'insight'], ['why'])) link(later, 'supports', earlier);
  else if (share >= LEAST_SHARE.far && shared > 2) link(later, 'links_to', earlier);
}

/** By a figure in the same unit where both have one, else by whether just one is negated. Undefined if that does not tell. */
function agreement(assumed: string, found: string): boolean | undefined {
  const measured = quantitiesOf(found);
  for (const { unit, value, bound } of quantitiesOf(assumed)) {
    const actual = measured.findLast((it) => it.unit === unit)?.value;
    if (actual === undefined) continue;
    return bound === 'most'
      ? actual <= value
      : bound === 'least'
        ? actual >= value
        : Math.abs(actual - value) <= value / 4;
  }
  if (NEGATION.test(assumed) !== NEGATION.test(found)) return false;
  return /\b(?:confirm|indeed|as expected|verified)/i.test(found) ? true : undefined;
}

function quantitiesOf(text: string): { unit: string; value: number; bound?: 'most' | 'least' }[] {
  return [...text.matchAll(QUANTITY)].map(([, most, least, digits, word]) => {
    const name = word!.toLowerCase().replace(/(?<=..)s$/, '');
    const [unit, scale] = (Object.hasOwn(UNITS, name) && UNITS[name]) || [name, 1];
    return {
      unit,
      value: Number(digits!.replaceAll(',', '')) * scale,
      bound: most ? 'most' : least ? 'least' : undefined,
    };
  });
}
