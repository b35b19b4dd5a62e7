import { IN_TAG } from '../../coverage/markup-spellings';
import { templateNameOf } from '../../languages/file-kinds';
import type { SymbolNode } from '../../model/graph';
import { MODULE_SYMBOL, splitSymbolId, symbolId } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';
import { noLongerGiven, quotedOrKeyword, renderingsBy, stillRead } from './template-context';

const KEY = /['"](\w+)['"]\s*:/g;
const NAMES_TEXT_TEMPLATE = /['"]([\w/-]+\.(?:txt|xml|md|j2|jinja2?))['"]/g;

/** Keys that a Python function no longer spells: of a dictionary inside its page's context, or of a mail's or a feed's. */
export function lostTemplateKeys({ before, after, comparison }: Change): LostUse[] {
  return comparison.symbols.flatMap(({ change: what, before: old, after: now }) => {
    if (what !== 'changed' || !old || !now?.path.endsWith('.py') || now.kind === 'class') return [];
    const text = after.linesOf(now).join('\n');
    const had = new Set(Array.from(before.linesOf(old).join('\n').matchAll(KEY), ([, name = '']) => name));
    const lost = [...had].filter((name) => !quotedOrKeyword(name).test(text));
    if (lost.length === 0) return [];
    const named = Array.from(text.matchAll(NAMES_TEXT_TEMPLATE), ([, name]) => name);
    const files =
      named.length > 0 ? after.index.files().filter(({ path }) => named.includes(templateNameOf(path))) : [];
    return lost.flatMap((name) => [
      ...files.flatMap(({ key }) => stillRead(after, now, symbolId(key, MODULE_SYMBOL), name)),
      ...readAsMember(after, now, name),
    ]);
  });
}

/** `{{ totals.jars }}`, where the function still gives `totals` as a dictionary that it writes out. */
function readAsMember(state: Inspector, view: SymbolNode, name: string): LostUse[] {
  const text = state.linesOf(view).join('\n');
  const holders = Array.from(text.matchAll(/\b(\w+)(?:['"]\s*:|\s*=)\s*\{(?![^{}]*\*\*)/g), ([, holder]) => holder);
  if (holders.length === 0) return [];
  const read = new RegExp(String.raw`${IN_TAG}(?<![\w.])(${holders.join('|')})\.${name}\b`);
  return renderingsBy(state, view.id)
    .flatMap(({ to }) => state.linesMatching(splitSymbolId(to)?.key ?? '', read))
    .map((at) => noLongerGiven(view, name, at));
}
