import type { Call } from '../../graph/evaluator/call';
import { is, known, type Value } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Expr } from '../../model/code-facts';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf, type Location, locationOf } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from '../references/lost-imports';
import { lookUp } from '../references/mentions';
import { parametersOf } from '../references/misfit-arguments';

/** What every function has, and what Python's caches add. */
const OF_ANY_FUNCTION = /^(__\w+__|call|apply|bind|name|length|prototype|toString|cache_\w+|mock\w*)$/;

/** Unedited uses of a top-level name that has become another sort of thing. */
export async function misusedValues(change: Change): Promise<LostUse[]> {
  const found: LostUse[] = [];
  const report = ({ name }: SymbolNode, places: Location[], problem: string, remedy: string): void => {
    const unedited = places.filter((at) => change.isUnedited(at));
    found.push(...unedited.map((at) => ({ subject: name, problem: `${name} ${problem}.`, remedy, at })));
  };
  const { before, after, comparison } = change;
  for (const { before: old } of comparison.symbols) {
    const now = old && old.parent === undefined ? after.index.symbol(change.symbolNow(old.id)) : undefined;
    if (!old || !now || now.name !== old.name || now.kind === 'module') continue;
    const users = (): FileKey[] => [
      ...new Set(before.graph.incoming(old.id).map((edge) => change.fileNow(keyOf(edge)))),
    ];
    if (!isCallable(old) && now.kind === 'function' && isBareFunction(after, now)) {
      const reads = await memberReads(after, now, users());
      report(now, reads, 'is now a function, but is still used as an object', 'Call it first.');
    } else if (isCallable(old) && isLiteral(after, now)) {
      report(now, callsOfData(after, now, users()), 'is no longer callable, but is still called', 'Use it as a value.');
    } else if (hasBecomeFactory(change, old, now)) {
      const problem = 'now takes options and returns the wrapper, but is still handed the function directly';
      report(now, applications(after, now), problem, 'Call it with its options first.');
    }
  }
  return found;
}

function isCallable({ kind }: SymbolNode): boolean {
  return kind === 'function' || kind === 'class';
}

/** Nothing wraps it, or gives it members in bulk. */
function isBareFunction(state: Inspector, symbol: SymbolNode): boolean {
  const addsMembers = new RegExp(
    String.raw`(\b(assign|definePropert\w+|setattr)\(\s*|\bnamespace )${escapePattern(symbol.name)}\b`,
  );
  return parametersOf(state, symbol) !== undefined && !addsMembers.test(state.read(keyOf(symbol)) ?? '');
}

function isLiteral({ codebase }: Inspector, symbol: SymbolNode): boolean {
  const binding = codebase.file(keyOf(symbol))?.code.bindings.find((it) => it.symbol === symbol.qualifiedName);
  const { value = null, assigned } = binding ?? {};
  if (assigned || value === null || typeof value === 'number') return false;
  return typeof value === 'string' || /^(constant|array|object)$/.test(value.kind);
}

async function memberReads(state: Inspector, { id }: SymbolNode, users: FileKey[]): Promise<Location[]> {
  const places: Location[] = [];
  for (const key of users) {
    const tracer = state.tracer(key);
    const mentions = tracer ? lookUp(state, tracer, (await state.detailsOf(key)).mentions) : [];
    const reads = mentions.filter(
      ({ holder, name, presence }) =>
        is(holder, 'function') && symbolOf(holder) === id && presence !== 'present' && !OF_ANY_FUNCTION.test(name),
    );
    places.push(...reads.map(({ line }) => locationOf(key, line)));
  }
  return places;
}

function callsOfData(state: Inspector, { name }: SymbolNode, users: FileKey[]): Location[] {
  const isData = (value: Value): boolean =>
    typeof value === 'string' || typeof value === 'number' || is(value, 'array') || is(value, 'object');
  return users.flatMap((key) => {
    const file = state.codebase.file(key);
    const named = file?.code.calls.filter(({ callee, form }) => form !== 'jsx' && file.lastNameOf(callee) === name);
    const isMisfit = (call: Call): boolean => call.file.lastNameOf(call.facts.callee) === name && isData(call.callee);
    return (named ?? []).map(({ line }) => locationOf(key, line)).filter((at) => state.callsAt(at).some(isMisfit));
  });
}

/** `retry(fn)` is now `retry(times)(fn)`: its first parameter has moved to the function that it returns. */
function hasBecomeFactory({ before, after }: Change, old: SymbolNode, now: SymbolNode): boolean {
  if (old.kind !== 'function' || old.signature === now.signature) return false;
  const [wrapped] = before.scopeOf(old)?.parameters ?? [];
  const [file, scope] = [after.codebase.file(keyOf(now)), after.scopeOf(now)];
  if (!wrapped?.name || !file || !scope || scope.parameters.some(({ name }) => name === wrapped.name)) return false;
  const takesIt = (made: Expr | undefined): boolean =>
    typeof made === 'object' &&
    made?.kind === 'function' &&
    file.scope(made.scope).parameters[0]?.name === wrapped.name;
  return scope.returns.length > 0 && scope.returns.every(({ value }) => takesIt(file.boundTo(value)));
}

/** Where it is called with a function, or stands as a bare decorator. */
function applications(state: Inspector, { id, name }: SymbolNode): Location[] {
  const wraps = (call: Call): boolean => symbolOf(known(call.callee)) === id && is(call.at(0), 'function');
  const bare = new RegExp(String.raw`^\s*@(\w+\.)*${escapePattern(name)}\s*$`, 'm');
  const edges = state.index.edgesTo(id).filter(({ certainty }) => certainty === 'static');
  const decorators = [...new Set(edges.map(keyOf))].flatMap((key) => state.linesMatching(key, bare));
  return [...edges.filter((edge) => state.callsAt(edge).some(wraps)), ...decorators];
}
