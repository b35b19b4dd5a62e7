import { writtenName } from '../../frameworks/shared/routing/handlers';
import type { ScopeFact } from '../../model/code-facts';
import type { SymbolNode } from '../../model/graph';
import { keyOf, locationOf } from '../../model/ids';
import { type Entry, isRoute, UNKNOWN_PART } from '../../model/surface';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** These pass each parameter of the path to the view, by its name. */
const PASSES_ALL = /^(django|flask)$/;
const remedy = 'Use one name in the path and in its handler.';

/** Handlers that no longer agree with their path on what its parameters are called. */
export function misnamedParameters(change: Change): LostUse[] {
  const { before, after, written } = change;
  return change.keptEntries.flatMap(([was, entry]) => {
    const [old, now] = [before.index.symbol(was.handler ?? ''), after.index.symbol(entry.handler ?? '')];
    const isEdited = now && (was.name !== entry.name || written.includes(keyOf(now)));
    if (!old || !isEdited || !entry.name.includes('{') || entry.name.includes(UNKNOWN_PART)) return [];
    const lost = parametersOf(was).filter((name) => !parametersOf(entry).includes(name));
    if (!now.path.endsWith('.py')) return lost.flatMap((name) => readsOf(after, entry, now, name));
    const [wasView, view] = [before.scopeOf(old), after.scopeOf(now)];
    const fault = wasView && view && !faultOf(was, wasView, []) ? faultOf(entry, view, lost) : undefined;
    if (!fault) return [];
    const doubt =
      decoratorsOf(before, old) === decoratorsOf(after, now)
        ? undefined
        : 'a decorator may pass it on under another name';
    return [{ subject: now.qualifiedName, problem: `${now.qualifiedName} ${fault}.`, remedy, at: now, doubt }];
  });
}

function parametersOf({ name }: Entry): string[] {
  return Array.from(name.matchAll(/\{(\w+)/g), ([, parameter = '']) => parameter);
}

/** `req.params.id`, `const { id } = await params`, `c.req.param('id')` and `@Param('id')`. */
function readsOf(state: Inspector, entry: Entry, handler: SymbolNode, name: string): LostUse[] {
  const read = new RegExp(
    String.raw`\bparams\)?\??\.${name}\b|[{,]\s*${name}\s*[,}][^=]*=\s*(await )?[\w.]*\bparams\b|[pP]aram\((\w+, )?['"]${name}['"]`,
  );
  const at = state.linesOf(handler).findIndex((line) => read.test(line));
  if (at < 0) return [];
  const isShared = state.graph.entering(handler.id).some(({ from }) => from.includes(`{${name}`));
  return [
    {
      subject: name,
      problem: `${entry.name} no longer has the parameter ${name}, which its handler still reads.`,
      remedy,
      at: locationOf(keyOf(handler), handler.line + at),
      doubt: isShared ? 'another path of that handler has it' : undefined,
    },
  ];
}

function decoratorsOf(state: Inspector, symbol: SymbolNode): string {
  const file = state.codebase.file(keyOf(symbol));
  return (
    (file &&
      state
        .scopeOf(symbol)
        ?.decorators?.map((it) => writtenName({ file }, it))
        .join()) ??
    ''
  );
}

/** What is wrong with a Python view's parameters, as the end of a sentence. */
function faultOf(entry: Entry, { parameters }: ScopeFact, lost: readonly string[]): string | undefined {
  const unfilled = parameters.find((it) => lost.includes(it.name) && it.default === undefined);
  if (unfilled) return `still takes ${unfilled.name}, which ${entry.name} no longer has`;
  const mustTakeAll = isRoute(entry) && PASSES_ALL.test(entry.framework) && !parameters.some(({ rest }) => rest);
  const stray = mustTakeAll
    ? parametersOf(entry).find((name) => !parameters.some((it) => it.name === name))
    : undefined;
  return stray && `does not take ${stray}, which ${entry.name} passes it`;
}
