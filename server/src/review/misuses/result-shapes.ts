import { parentsOfChanged } from '../../changes/changed-nodes';
import type { CodeFile } from '../../graph/code-file';
import type { Call } from '../../graph/evaluator/call';
import { known } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Expr } from '../../model/code-facts';
import type { SymbolNode } from '../../model/graph';
import { keyOf, locationOf } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from '../references/lost-imports';
import { parametersOf } from '../references/misfit-arguments';

/** What each of a function's returns spells out. */
type ResultShape = { kind: 'tuple'; length: number } | { kind: 'object'; keys: string[] };

/** What a caller does with a result that its shape does not allow, as the end of a sentence. */
interface Misuse {
  line: number;
  fault: string;
  doubt?: string;
}

/** `first, self.last = split(name)`, with no star and no subscript. */
const UNPACKING = /^\s*([\w.]+(?:, *[\w.]+)+) = (?!.*\)\[)/;
const LIST_MEMBER = /^(length|map|flatMap|filter|forEach|find|findIndex|some|every|reduce|slice|sort|includes|join)$/;

/** Unedited callers of a function that now returns an object for a list, or a tuple of another length. */
export async function misreadResults(change: Change): Promise<LostUse[]> {
  const { before, after, comparison } = change;
  const found: LostUse[] = [];
  const changed = comparison.symbols.flatMap((it) => it.after?.id ?? []);
  for (const id of new Set([...changed, ...parentsOfChanged(comparison)])) {
    const [old, now] = [before.index.symbol(id), after.index.symbol(id)];
    const shape = old && now && resultShapeOf(after, now);
    if (!old || !now || !shape) continue;
    const was = resultShapeOf(before, old);
    if (was && describe(was) === describe(shape)) continue;
    const wasOne = shape.kind === 'tuple' && shape.length > 1 && hasGainedCompany(change, old, now);
    for (const call of callsOf(after, now)) {
      const misuses =
        shape.kind === 'tuple'
          ? misunpackings(after, call, shape.length, wasOne)
          : await usesAsList(after, call, shape.keys);
      for (const { line, fault, doubt } of misuses) {
        const at = locationOf(call.file.key, line);
        const problem = `${now.qualifiedName} now returns ${describe(shape)}, but a caller still ${fault}.`;
        const remedy = 'Change the caller, or return what it did.';
        if (change.isUnedited(at)) found.push({ subject: now.qualifiedName, problem, remedy, at, doubt });
      }
    }
  }
  return found;
}

function describe(shape: ResultShape): string {
  return shape.kind === 'tuple' ? `${shape.length} values` : 'an object';
}

/** Undefined unless all its returns are literals that agree, and nothing wraps it. */
function resultShapeOf(state: Inspector, symbol: SymbolNode): ResultShape | undefined {
  const returned = state.scopeOf(symbol)?.returns.map(({ value }) => shapeOfLiteral(value)) ?? [];
  const [first] = returned;
  if (!first || returned.some((it) => !it || describe(it) !== describe(first))) return undefined;
  if (!parametersOf(state, symbol) || state.linesOf(symbol).some((line) => /\byield\b/.test(line))) return undefined;
  const keys = returned.flatMap((it) => (it?.kind === 'object' ? it.keys : []));
  return first.kind === 'tuple' ? first : { kind: 'object', keys };
}

function shapeOfLiteral(value: Expr): ResultShape | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (value.kind === 'object') {
    const keys = value.properties.map(([key]) => key);
    return keys.every((key) => typeof key === 'string') ? { kind: 'object', keys } : undefined;
  }
  const isFixed = value.kind === 'array' && !value.items.some((it) => typeof it === 'object' && it?.kind === 'spread');
  return isFixed ? { kind: 'tuple', length: value.items.length } : undefined;
}

function callsOf(state: Inspector, { id }: SymbolNode): Call[] {
  const edges = state.index.edgesTo(id).filter(({ kind, certainty }) => kind === 'calls' && certainty === 'static');
  // An heir may return something else.
  if (state.graph.hierarchy.overriding(id).length > 0) return [];
  return edges.flatMap((edge) => state.callsAt(edge)).filter(({ callee }) => symbolOf(known(callee)) === id);
}

/** Python wants a name for each value. */
function misunpackings(state: Inspector, call: Call, length: number, wasOne: boolean): Misuse[] {
  const { file, facts } = call;
  if (!file.semantics.checksArguments) return [];
  const { line } = facts;
  const text = state.lineAt(locationOf(file.key, line)) ?? '';
  const names = isTakenApart(call) ? UNPACKING.exec(text)?.[1]?.split(',').length : undefined;
  if (names !== undefined) return names === length ? [] : [{ line, fault: `unpacks ${names}` }];
  const isKeptWhole = file.code.bindings.some((_, binding) => isResultOf(file, binding, call));
  return wasOne && isKeptWhole ? [{ line, fault: 'takes one', doubt: 'it may take them apart later' }] : [];
}

/** Whether a variable that was the whole result is now one of several. */
function hasGainedCompany({ before, after }: Change, old: SymbolNode, now: SymbolNode): boolean {
  const namesIn = (state: Inspector, symbol: SymbolNode, partsOf: (returned: Expr) => Expr[]): string[] => {
    const parts = state.scopeOf(symbol)?.returns.flatMap(({ value }) => partsOf(value)) ?? [];
    return parts.flatMap((it) => (typeof it === 'number' && state.codebase.file(keyOf(symbol))?.lastNameOf(it)) || []);
  };
  const items = namesIn(after, now, (it) => (typeof it === 'object' && it?.kind === 'array' ? it.items : []));
  return namesIn(before, old, (it) => [it]).some((name) => items.includes(name));
}

/** Whether a variable takes a part of the result by its position. */
function isTakenApart({ file, index }: Call): boolean {
  return file.code.bindings.some(({ value }) => {
    if (typeof value !== 'object' || (value?.kind !== 'index' && value?.kind !== 'member')) return false;
    const { object } = value;
    if (typeof object !== 'object' || object?.kind !== 'call' || object.index !== index) return false;
    if (value.kind === 'member') return /^\d+$/.test(value.name);
    return typeof value.key === 'object' && value.key?.kind === 'constant';
  });
}

async function usesAsList(state: Inspector, call: Call, keys: readonly string[]): Promise<Misuse[]> {
  const { file, facts } = call;
  if (file.semantics.hasDictionaries) return [];
  const doubt = state.read(file.key)?.includes('isArray(') ? 'it may ask what it is given first' : undefined;
  const { mentions } = await state.detailsOf(file.key);
  const isListMember = (name: string): boolean => LIST_MEMBER.test(name) && !keys.includes(name);
  const members = mentions.filter(
    ({ value }) =>
      typeof value === 'object' &&
      value?.kind === 'member' &&
      isListMember(value.name) &&
      isResultOf(file, value.object, call),
  );
  const lines = [...members.map(({ line }) => line), ...(isTakenApart(call) ? [facts.line] : [])];
  return lines.map((line) => ({ line, fault: 'takes it for a list', doubt }));
}

function isResultOf(file: CodeFile, expr: Expr, { index }: Call): boolean {
  const made = file.boundTo(expr);
  return typeof made === 'object' && made?.kind === 'call' && made.index === index;
}
