import { callsIn, functionOf } from '../../frameworks/shared/functions';
import { guardsOfHandler, OWN_CHECK } from '../../frameworks/shared/guards/judge';
import { plainField } from '../../frameworks/shared/shapes/shape';
import type { UseFinding } from '../../frameworks/shared/tables/findings';
import { FlowPaths } from '../../graph/questions/flow-paths';
import { isScript } from '../../languages/file-kinds';
import type { SymbolNode } from '../../model/graph';
import { keyOf, placeOnly } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { entriesOf } from '../../model/surface';
import { type Change, placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';

/** The columns by which a query keeps to one caller's rows. */
const OWNER =
  /^(user|owner|author|creator|team|org|organi[sz]ation|workspace|tenant|account|household|group|project)(_?id)?$/i;
/** It may refuse with any error, which reading its code does not tell from a failed validation. */
const NAMED_CHECK =
  /^_?(assert|check|verify|require)\w*(Permissions?|Access|Can[A-Z]\w+|Owner(ship)?|_permissions?|_access|_can_\w+)$/;

/** A check or an owner's filter that is gone from code which is no entry's guard. */
export const weakenedCode: Rule = (change) => {
  const { after, comparison } = change;
  return comparison.symbols.flatMap(({ before: old, after: now }): ReviewFinding[] => {
    if (!old || !now || !/^(function|method|handler)$/.test(now.kind) || after.isTest(now)) return [];
    if (!onlyLosesCode(change, old, now)) return [];
    const checks = after.graph.isHandler(now.id) ? [] : lostChecks(change, old, now);
    const lost = [...checks, ...lostFilters(change, old, now)];
    if (lost.length === 0) return [];
    const above = new FlowPaths(after.graph).nodesAround([now.id], 'up');
    const entries = entriesOf(after.index.surface()).filter(({ id }) => above.includes(id));
    const [first] = entries;
    const runBy = first ? `, which ${spellingOf(first)} runs,` : '';
    const message = `${now.qualifiedName}${runBy} has lost ${lost.join(', ')}.`;
    const remedy = 'Restore it, or accept this under review: in ai-context.yaml.';
    const judged = verdict(message, 'its callers may check the same');
    return [
      {
        rule: 'lost-guard',
        subject: first ? spellingOf(first) : now.qualifiedName,
        ...placeOnly(now),
        ...judged,
        remedy,
        affected: placesOf(entries),
      },
    ];
  });
};

/** Code that calls something new may have handed the check to it. */
function onlyLosesCode(change: Change, old: SymbolNode, now: SymbolNode): boolean {
  const { before, after } = change;
  const called = new Set(before.index.edgesFrom(old.id).map(({ to }) => change.symbolNow(to)));
  return (
    after.linesOf(now).join('\n').length < before.linesOf(old).join('\n').length &&
    after.index.edgesFrom(now.id).every(({ to }) => called.has(to))
  );
}

function lostChecks({ before, after }: Change, old: SymbolNode, now: SymbolNode): string[] {
  const checksIn = (state: Inspector, symbol: SymbolNode): string[] => {
    const tracer = state.tracer(keyOf(symbol));
    const code = tracer && functionOf(tracer, symbol.id);
    if (!tracer || !code) return [];
    const byName = callsIn(tracer, code).flatMap(({ name = '' }) => (NAMED_CHECK.test(name) ? name : []));
    return [...new Set([...guardsOfHandler(tracer, code).map(({ name }) => name.replace(/.*\./, '')), ...byName])];
  };
  // A guard's own edits are judged with the entries that have it.
  const isGuard = before.index.surface().guards.some(([, guards]) => guards.some(({ code }) => code?.includes(old.id)));
  const had = isGuard ? [] : checksIn(before, old);
  const has = had.length > 0 ? checksIn(after, now) : [];
  return had.filter((name) => !has.includes(name)).map((name) => (name === OWN_CHECK ? 'its refusal' : name));
}

function lostFilters({ before, after }: Change, old: SymbolNode, now: SymbolNode): string[] {
  const queriesIn = (state: Inspector, symbol: SymbolNode): UseFinding[] =>
    state.findingsIn<UseFinding>(keyOf(symbol), 'table-use').filter(({ from }) => from === symbol.id);
  const [was, has] = [queriesIn(before, old), queriesIn(after, now)];
  const owners = was.flatMap(({ ref, fields = [], qualified }) => {
    // In a script's ORM, a bare `user` is more often a relation to load.
    const filters = fields.filter((it) => OWNER.test(it) && (/id$/i.test(it) || qualified || !isScript(now.path)));
    return has.some((it) => it.ref === ref) ? filters : [];
  });
  const isStillColumn = (field: string): boolean =>
    after.index
      .surface()
      .nodes.table.some(({ columns }) =>
        columns.some(({ name }) => plainField(name).replace(/id$/, '') === plainField(field).replace(/id$/, '')),
      );
  const naming = (queries: UseFinding[], field: string): number =>
    queries.filter((it) => it.fields?.includes(field)).length;
  // Its other queries may still name it.
  const isGone = (field: string): boolean =>
    naming(has, field) === 0 || (has.length === was.length && naming(has, field) < naming(was, field));
  return [...new Set(owners)].filter((it) => isGone(it) && isStillColumn(it)).map((field) => `${field} from its query`);
}
