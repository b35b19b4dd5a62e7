import { callsIn, functionOf } from '../../frameworks/shared/functions';
import { queriedBy } from '../../frameworks/shared/shapes/query-shapes';
import { ITEM, plainField, type ReplyShape } from '../../frameworks/shared/shapes/shape';
import { endsChain } from '../../frameworks/shared/tables/reading/chains';
import type { Call } from '../../graph/evaluator/call';
import { is } from '../../graph/evaluator/values';
import { isScript } from '../../languages/file-kinds';
import { accessOf } from '../../model/edge-kinds';
import type { SymbolNode } from '../../model/graph';
import { keyOf, type Location } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import { databaseOf } from '../database';
import { droppedFields, mayDropColumns } from '../dropped-fields';
import type { Inspector } from '../inspector';
import { withColumns } from '../replies';
import { ReplyReaders } from '../reply-readers';
import type { LostUse } from '../references/lost-imports';

interface Query {
  call: Call;
  row: ReplyShape;
}

/** Unedited reads of a column or a relation that a query no longer selects. */
export async function narrowedQueries(change: Change): Promise<LostUse[]> {
  const { before, after, comparison } = change;
  const found: LostUse[] = [];
  for (const { before: old, after: now } of comparison.symbols) {
    if (!old || !now || !isScript(now.path) || after.isTest(now) || !after.graph.outgoing(now.id).some(accessOf))
      continue;
    const [were, are] = [queriesIn(before, old), queriesIn(after, now)];
    // Only their order tells which is which.
    if (were.length !== are.length) continue;
    for (const [at, query] of are.entries()) found.push(...(await readsOfLost(change, now, were[at] as Query, query)));
  }
  return found;
}

function queriesIn(state: Inspector, symbol: SymbolNode): Query[] {
  const tracer = state.tracer(keyOf(symbol));
  const code = tracer && functionOf(tracer, symbol.id);
  if (!code) return [];
  return callsIn(tracer, code).flatMap((call) => {
    const shape = endsChain(call, tracer) && is(call.result, 'external') ? queriedBy(call.result) : undefined;
    const whole = shape && withColumns(state, keyOf(symbol), shape);
    return whole ? { call, row: whole.fields.get(ITEM) ?? whole } : [];
  });
}

async function readsOfLost(change: Change, asker: SymbolNode, was: Query, { call, row }: Query): Promise<LostUse[]> {
  const { repo, path } = asker;
  const known = (row.rowsOf ?? []).filter(
    ({ ref }) => databaseOf(change.after).catalog.find(ref, repo, path).length > 0,
  );
  const isOpen = row.unknownParts > known.length;
  const lost = isOpen ? [] : [...was.row.fields.keys()].filter((name) => !row.fields.has(name));
  if (lost.length === 0) return [];
  // Another rule reports a column that is gone.
  const dropped = mayDropColumns(change) ? droppedFields(change).map(({ field }) => plainField(field)) : [];
  const names = new Set(lost.filter((name) => !dropped.includes(name)));
  const isQuery = ({ file, index }: Call): boolean => file.key === call.file.key && index === call.index;
  const reads = await new ReplyReaders(change.after, names).of([asker.id], isQuery);
  return reads.flatMap(({ fields, ...at }) => {
    const [subject = '', ...deeper] = fields.filter((name) => name !== ITEM);
    if (deeper.length > 0 || !names.has(plainField(subject)) || !change.isUnedited(at)) return [];
    const problem = `A query in ${asker.qualifiedName} no longer gives ${subject}, which is still read.`;
    const doubt = isDereferenced(change.after, at, subject) ? undefined : 'that code may do without it';
    return { subject, problem, remedy: 'Select it again, or change what reads it.', at, doubt };
  });
}

/** `user.posts.length` throws, where a bare read only gives undefined. */
function isDereferenced(state: Inspector, read: Location, name: string): boolean {
  const line = state.lineAt(read) ?? '';
  const uses = line.match(new RegExp(String.raw`\.${escapePattern(name)}\b[.[]?`, 'g')) ?? [];
  return uses.length > 0 && uses.every((it) => /[.[]$/.test(it));
}
