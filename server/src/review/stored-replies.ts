import { functionOf } from '../frameworks/shared/functions';
import { probeIn, callableFor } from '../frameworks/shared/shapes/probing/probes';
import type { CodeFile } from '../graph/code-file';
import type { Call } from '../graph/evaluator/call';
import { callBack } from '../graph/evaluator/built-ins';
import { Evaluator } from '../graph/evaluator/evaluator';
import { argumentList, type Frame } from '../graph/evaluator/frame';
import { enter } from '../graph/evaluator/invoke';
import { plainText } from '../graph/evaluator/text';
import { is, known, UNKNOWN, type Value } from '../graph/evaluator/values';
import type { Tracer } from '../graph/linker/tracer';
import type { CodeDetails, Expr } from '../model/code-facts';
import { type FileKey, splitSymbolId } from '../model/ids';
import type { Inspector } from './inspector';

/** The parts of replies that a component or a store keeps, by the name of the field that holds each. */
export type StoredReplies = Map<string, Value>;

/** What a file must spell to keep anything. */
export const STORES = /\w\.\w+\s*=(?![=>])|\b(set|setState|patchState|commit|next)\(|\$patch\(/;
const IS_STORE = /(store|slice|state|reducer|service)[^/]*\/?[^/]*$/i;
const STATE_NAME = /^(props|s|vm|self|that)$|[sS]tate|[sS]tore|[sS]ervice|getters|^use[A-Z]/;
const MERGES_STATE = /^(set|setState|patchState|\$patch)$/;

/** What the traced file keeps of the replies that its tracer was told to follow. */
export function repliesStoredIn(tracer: Tracer, { stored = [] }: CodeDetails): StoredReplies {
  const { file, evaluator } = tracer;
  const module = evaluator.moduleFrame(file);
  const assignedIn = (frame: Frame): [string, Value][] =>
    stored.flatMap(([name, value, scope]) =>
      frame === module || scope === frame.scope ? [[name, evaluator.evaluate(value, frame.frameOf(scope))]] : [],
    );
  const byCalls = file.code.calls.flatMap((_, index) => {
    const call = evaluator.callAt(module, index);
    const mutation = call.name === 'commit' ? mutationRunBy(tracer, call) : undefined;
    return mutation ? assignedIn(mutation) : storedBy(call);
  });
  return new Map(
    [...assignedIn(module), ...byCalls].flatMap(([name, value]): [string, Value][] => {
      const held = probeIn(value);
      return held === undefined ? [] : [[name, held]];
    }),
  );
}

/** `set({ rows })`, `this.setState({ rows })`, and a signal's `rows.set(reply)`. */
function storedBy(call: Call): [string, Value][] {
  const { name = '', receiverName, evaluator } = call;
  if (!MERGES_STATE.test(name)) return [];
  const last = call.at(call.count - 1) ?? null;
  const given = is(last, 'function') ? known(callBack(call, last, [UNKNOWN])) : last;
  if (is(given, 'object')) return given.keys().map((key) => [key, given.get(key) ?? null]);
  return receiverName && name === 'set' && call.count === 1
    ? [[receiverName, callableFor(evaluator, probeIn(given)) ?? null]]
    : [];
}

/** Vuex runs a mutation of the same file by its name. */
function mutationRunBy(tracer: Tracer, call: Call): Frame | undefined {
  const { file } = tracer;
  const type = plainText(call.at(0));
  const owner = file.code.scopes.find((it) => it.named && it.owner.endsWith(`.${type}`))?.owner;
  const mutation = owner === undefined ? undefined : functionOf(tracer, file.idOf(owner));
  return mutation && enter(mutation, argumentList([UNKNOWN, call.at(1) ?? null]), call);
}

/** The pages that a file's components name as their templates. */
export function templatesOf({ index }: Inspector, key: FileKey): FileKey[] {
  const named = index
    .edgesIn(key)
    .flatMap(({ kind, to }) => (kind === 'references' ? (splitSymbolId(to)?.key ?? []) : []));
  return named.filter((it) => it.endsWith('.html'));
}

/** The other files that may read what a file keeps. A reader of a store need not call what fills it. */
export function usersOfStore({ index }: Inspector, key: FileKey): FileKey[] {
  return IS_STORE.test(key) ? index.filesUsing(key).filter((it) => index.file(it)?.role !== 'test') : [];
}

/** Takes a field of one of these names for the reply that is kept there, wherever the code does not say more. */
export class StoreReader extends Evaluator {
  constructor(
    { codebase, home, libraries }: Evaluator,
    private readonly stored: StoredReplies,
  ) {
    super(codebase, home, libraries);
  }

  override evaluate(expr: Expr, frame: Frame): Value {
    const value = super.evaluate(expr, frame);
    const isField = typeof expr === 'object' && (expr?.kind === 'member' || expr?.kind === 'global');
    const held = isField && probeIn(value) === undefined ? this.stored.get(expr.name) : undefined;
    return held !== undefined && isOfState(expr, frame.file) ? held : value;
  }
}

/** A template's own name, or a member of `this` or of something that is named like a store. */
function isOfState(field: Expr, file: CodeFile): boolean {
  return typeof field === 'object' && field?.kind === 'member' ? isState(field.object, file) : true;
}

function isState(holder: Expr, file: CodeFile): boolean {
  const isNamedSo = (it: Expr | undefined): boolean => STATE_NAME.test(file.lastNameOf(it) ?? '');
  if (typeof holder !== 'object' || holder === null) return isNamedSo(holder);
  if (holder.kind === 'call') return isNamedSo(file.code.calls[holder.index]?.callee);
  // `state.garden` is a slice of the store.
  return holder.kind === 'this' || isNamedSo(holder) || (holder.kind === 'member' && isNamedSo(holder.object));
}
