import type { SymbolChange } from '../../changes/symbol-changes';
import { functionOf } from '../../frameworks/shared/functions';
import { guardsOfHandler, OWN_CHECK } from '../../frameworks/shared/guards/judge';
import { guardsOfDecorators } from '../../frameworks/shared/guards/layers';
import { plainField } from '../../frameworks/shared/shapes/shape';
import type { UseFinding } from '../../frameworks/shared/tables/findings';
import { FlowPaths } from '../../graph/questions/flow-paths';
import { isScript } from '../../languages/file-kinds';
import { accessOf } from '../../model/edge-kinds';
import type { SymbolNode } from '../../model/graph';
import { keyOf, type NodeId, placeOnly } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { entriesOf } from '../../model/surface';
import { wholeWord } from '../../text/patterns';
import { type Change, placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';
import { type AccessTest, accessTestsOf } from './access-tests';
import { asksToReadInstead, quote } from './guard-checks';

const ROWS_OF_CALLER = /\brequest\.user\.\w+\.(all|filter|get|values|order_by)\(/;
const ASKS_FOR_RIGHTS = /admin|owner|super|staff|access|perm|role|member|polic|scope|can|authoriz/i;

/** The columns by which a query keeps to one caller's rows. */
const OWNER =
  /^(user|owner|author|creator|team|org|organi[sz]ation|workspace|tenant|account|household|group|project)(_?id)?$/i;

/** A check or an owner's filter that is gone from code, and that was not read as an entry's guard. */
export const weakenedCode: Rule = async (change) => {
  const { after, comparison } = change;
  const findings: ReviewFinding[] = [];
  for (const { before: old, after: now } of comparison.symbols) {
    if (!old || !now || after.isTest(now)) continue;
    // A builder makes a constant of a procedure or an action.
    if (!/^(function|method|handler)$/.test(now.kind) && !(now.kind === 'constant' && after.scopeOf(now))) continue;
    // A factory has changed with the function inside it.
    if (onlyHoldsChange(change, old, now)) continue;
    if (losesCaller(change, old, now)) {
      findings.push(findingFor(change, now, ['the caller from its query'], false));
      continue;
    }
    const lessened = await lessenedChecks(change, old, now);
    if (lessened.length > 0) findings.push(findingFor(change, now, lessened, false));
    if (lessened.length > 0 || !onlyLosesCode(change, old, now)) continue;
    const checks = after.graph.isHandler(now.id) ? [] : lostChecks(change, old, now);
    const tests = checks.length > 0 ? [] : await lostTests(change, old, now);
    const filters = lostFilters(change, old, now);
    const told = [...checks, ...tests, ...filters];
    const lost = told.length > 0 ? told : unusedCallerIds(change, old, now);
    if (lost.length > 0)
      findings.push(
        findingFor(change, now, lost, checks.length + tests.length > 0 && isAllThatChanged(change, old, now)),
      );
  }
  return findings;
};

function findingFor({ after }: Change, code: SymbolNode, lost: string[], isPlainLoss: boolean): ReviewFinding {
  const above = new FlowPaths(after.graph).nodesAround([code.id], 'up');
  const entries = entriesOf(after.index.surface()).filter(({ id }) => above.includes(id));
  const [first] = entries;
  // REST framework asks its permissions about a row only through this call.
  const ranGuards = lost.some((it) => it.includes('check_object_permissions'));
  const isCovered = !ranGuards && entries.some(({ guards }) => guards.some((name) => ASKS_FOR_RIGHTS.test(name)));
  const isSure = isPlainLoss && first !== undefined && !isCovered && !hasCheckingCaller(after, code, above);
  const runBy = first ? `, which ${spellingOf(first)} runs,` : '';
  return {
    rule: 'lost-guard',
    subject: first ? spellingOf(first) : code.qualifiedName,
    ...placeOnly(code),
    ...verdict(
      `${code.qualifiedName}${runBy} has lost ${lost.join(', ')}.`,
      isSure ? undefined : 'other code may check the same',
    ),
    remedy: 'Restore it, or accept this under review: in ai-context.yaml.',
    affected: placesOf(entries),
  };
}

function onlyHoldsChange({ after, comparison }: Change, old: SymbolNode, now: SymbolNode): boolean {
  const linesLost = (was: SymbolNode, is: SymbolNode): number => was.endLine - was.line - (is.endLine - is.line);
  const isCause = ({ before: was, after: is }: SymbolChange): boolean =>
    was !== undefined && is?.id.startsWith(`${now.id}.`) === true && linesLost(was, is) === linesLost(old, now);
  return !after.graph.isHandler(now.id) && comparison.symbols.some(isCause);
}

/** Code between an entry and this function refuses callers too, and may make the check that it made. */
function hasCheckingCaller(state: Inspector, code: SymbolNode, above: readonly NodeId[]): boolean {
  const callers = above.flatMap((id) => (`${code.id}.`.startsWith(`${id}.`) ? [] : (state.index.symbol(id) ?? [])));
  return callers.some(
    (it) =>
      it.kind !== 'module' && guardsOf(state, it).some((name) => name === OWN_CHECK || ASKS_FOR_RIGHTS.test(name)),
  );
}

/** Lines were deleted from it, and no other code was touched that could make up for them. */
function isAllThatChanged({ before, after, comparison }: Change, old: SymbolNode, now: SymbolNode): boolean {
  const earlier = new Set([...before.linesOf(old).map((line) => line.trim()), 'pass', '']);
  const others = comparison.symbols.filter(
    ({ after: it }) => it && !`${now.id}.`.startsWith(`${it.id}.`) && it.kind !== 'module' && !after.isTest(it),
  );
  return others.length === 0 && after.linesOf(now).every((line) => earlier.has(line.trim()));
}

async function lostTests({ before, after }: Change, old: SymbolNode, now: SymbolNode): Promise<string[]> {
  const had = await accessTestsOf(before, old);
  const has = had.length > 0 ? await accessTestsOf(after, now) : [];
  const isOfEntry = before.graph.isHandler(old.id) || isGuardCode(before, old);
  const isLostGuard = ({ text, isRefusal }: AccessTest): boolean =>
    (isRefusal && isOfEntry) || guardsOf(before, old).some((name) => text.includes(`${name}(`));
  // A test that is only laid out anew may no longer be recognized.
  const unspaced = (text: string): string => text.replace(/[\s;,{}'"]/g, '');
  const code = unspaced(after.linesOf(now).join(''));
  const gone = has.length < had.length ? had.filter(({ text }) => !code.includes(unspaced(text))) : [];
  // What was read as a guard is judged with the entries that have it.
  return gone.filter((it) => !isLostGuard(it)).map(({ text }) => `the check ${quote(text)}`);
}

/** A check that asked for the right to change something, and now reads the same with the right to see it. */
async function lessenedChecks({ before, after }: Change, old: SymbolNode, now: SymbolNode): Promise<string[]> {
  const lines = after.linesOf(now).map((line) => line.trim());
  const lessened = before
    .linesOf(old)
    .map((line) => line.trim())
    .filter((line) => !lines.includes(line) && lines.some((it) => asksToReadInstead(it, line)));
  // What was read as a guard is judged with the entries that have it.
  const guards = lessened.length > 0 && after.graph.isHandler(now.id) ? guardsOf(before, old) : [];
  const tests = lessened.length > 0 ? await accessTestsOf(before, old) : [];
  const isCheck = (line: string): boolean =>
    tests.some(({ text }) => text.includes(line)) && !guards.some((name) => line.includes(`${name}(`));
  return lessened.filter(isCheck).map((line) => `the check ${quote(line)}`);
}

/** A view of Django picked its rows by who asks, and now takes them straight from a model. */
function losesCaller({ before, after }: Change, old: SymbolNode, now: SymbolNode): boolean {
  const [was, text] = [before.linesOf(old).join('\n'), after.linesOf(now).slice(1).join('\n')];
  if (!/^get_(queryset|object)$/.test(now.name))
    return ROWS_OF_CALLER.test(was) && text.includes('.objects') && !text.includes('user');
  return was.includes('request.user') && text.includes('.objects') && !/request|super\(|self\.\w+\(/.test(text);
}

function isGuardCode({ index }: Inspector, { id }: SymbolNode): boolean {
  return index.surface().guards.some(([, guards]) => guards.some(({ code }) => code?.includes(id)));
}

function guardsOf(state: Inspector, symbol: SymbolNode): string[] {
  const tracer = state.tracer(keyOf(symbol));
  const code = tracer && functionOf(tracer, symbol.id);
  return code ? [...guardsOfDecorators(tracer, code), ...guardsOfHandler(tracer, code)].map(({ name }) => name) : [];
}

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
  // A guard's own edits are judged with the entries that have it.
  const had = isGuardCode(before, old) ? [] : guardsOf(before, old);
  const has = had.length > 0 ? guardsOf(after, now) : [];
  return had.filter((name) => !has.includes(name)).map((name) => (name === OWN_CHECK ? 'its refusal' : name));
}

/** A function that queries is still told who asks, and no longer does anything with that. */
function unusedCallerIds({ before, after }: Change, old: SymbolNode, now: SymbolNode): string[] {
  if (!after.graph.outgoing(now.id).some(accessOf)) return [];
  const mentions = (state: Inspector, symbol: SymbolNode, name: string): number =>
    state.linesOf(symbol).join('\n').split(wholeWord(name)).length - 1;
  const ids = [...new Set(now.signature.match(/\w+/g))].filter((name) => OWNER.test(name) && /id$/i.test(name));
  const isUnused = (name: string): boolean =>
    mentions(after, now, name) === now.signature.split(wholeWord(name)).length - 1;
  return ids
    .filter((name) => isUnused(name) && mentions(before, old, name) > mentions(after, now, name))
    .map((name) => `its use of ${name}`);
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
  const selections = (state: Inspector, symbol: SymbolNode, field: string): number =>
    state.linesOf(symbol).filter((line) => line.includes(`${field}: true`)).length;
  const wasOnlySelected = (field: string): boolean => selections(before, old, field) > selections(after, now, field);
  const lost = [...new Set(owners)].filter((it) => isGone(it) && isStillColumn(it) && !wasOnlySelected(it));
  return lost.map((field) => `${field} from its query`);
}
