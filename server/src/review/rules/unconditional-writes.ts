import type { Edge, SymbolNode } from '../../model/graph';
import { placeOnly } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';

const CHANGES_ROWS = /\b(delete|update|destroy|del|remove)(Many|From|Table|_many)?\b/i;
const CONDITION = /where|WHERE|\.(filter(_by)?|exclude|eq|in_?|match)\(|[mM]any\(\s*\{\s*(?!data\b)[^\s}]/g;
/** What stands where a condition stood, to say that there is none. */
const NO_CONDITION = ['all'];

/** A deletion or an update that has lost its only condition. */
export const unconditionalWrites: Rule = ({ before, after, comparison }) =>
  comparison.symbols.flatMap(({ before: old, after: now }): ReviewFinding[] => {
    if (!old || !now || after.isTest(now)) return [];
    const writes = writesIn(after, now).filter(({ text }) => text.match(CONDITION) === null);
    const conditionsIn = (state: Inspector, symbol: SymbolNode): number =>
      state.linesOf(symbol).join('\n').match(CONDITION)?.length ?? 0;
    if (writes.length === 0 || conditionsIn(after, now) >= conditionsIn(before, old)) return [];
    const earlier = writesIn(before, old);
    return writes.flatMap(({ edge, text }) => {
      const ofTable = earlier.filter((it) => it.edge.to === edge.to);
      const isCutFrom = (was: Write): boolean =>
        (text.match(/\w+/g) ?? []).every((word) => was.text.includes(word) || NO_CONDITION.includes(word));
      if (!ofTable.some(isCutFrom) || ofTable.some((was) => was.text.match(CONDITION) === null)) return [];
      const subject = after.graph.node(edge.to)?.name ?? '';
      const problem = `A write of ${subject} in ${now.qualifiedName} has lost its condition, and reaches every row.`;
      const remedy = 'Restore it, or accept this under review: in ai-context.yaml.';
      return {
        rule: 'lost-guard',
        subject,
        ...placeOnly(edge),
        ...verdict(problem, 'it may be meant to'),
        remedy,
        affected: [],
      };
    });
  });

interface Write {
  edge: Edge;
  text: string;
}

function writesIn(state: Inspector, symbol: SymbolNode): Write[] {
  const edges = state.graph
    .outgoing(symbol.id)
    .filter(({ kind, certainty }) => kind === 'writes' && certainty === 'static');
  const lines = edges.length > 0 ? state.linesOf(symbol) : [];
  return edges
    .map((edge) => ({ edge, text: statementAround(lines, edge.line - symbol.line) }))
    .filter(({ text }) => CHANGES_ROWS.test(text));
}

/** With the links of its chain, and up to the end of its brackets. */
function statementAround(lines: readonly string[], at: number): string {
  const goesOn = (line: string | undefined): boolean => /^\s*[.)]/.test(line ?? '');
  const isOpen = (text: string): boolean => text.split(/[({]/).length > text.split(/[)}]/).length;
  let [start, end] = [at, at + 1];
  while (start > 0 && goesOn(lines[start])) start--;
  while (end < lines.length && (goesOn(lines[end]) || isOpen(lines.slice(start, end).join('')))) end++;
  return lines.slice(start, end).join('\n');
}
