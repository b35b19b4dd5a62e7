import { writtenName } from '../../frameworks/shared/routing/handlers';
import type { ScopeFact } from '../../model/code-facts';
import type { SymbolNode } from '../../model/graph';
import { keyOf, type Location, locationOf, type NodeId } from '../../model/ids';
import { type Entry, isRoute, type Route, UNKNOWN_PART } from '../../model/surface';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** These pass each parameter of the path to the view, by its name. */
const PASSES_ALL = /^(django|flask)$/;
const BY_NAME = /(url_for\(|reverse\w*\(|\{%\s*url )/;
const remedy = 'Use one name in the path and in its handler.';

/** Handlers that no longer agree with their path on what its parameters are called. */
export function misnamedParameters(change: Change): LostUse[] {
  return change.keptEntries.flatMap(([was, entry]) => {
    if (![was, entry].some(({ name }) => name.includes('{')) || !isKnownAsFar(was, entry)) return [];
    const handlers: [NodeId | undefined, NodeId | undefined][] = [
      [was.handler, entry.handler],
      ...verbMethodsOf(change.after, entry).map((id): [NodeId, NodeId] => [id, id]),
    ];
    return handlers.flatMap(([oldId = '', id = '']) => {
      const [old, now] = [change.before.index.symbol(oldId), change.after.index.symbol(id)];
      const isEdited = now && (was.name !== entry.name || change.written.includes(keyOf(now)));
      return old && isEdited ? disagreements(change, [was, entry], [old, now]) : [];
    });
  });
}

/** `router.param('order', load)` no longer runs for a route that calls its parameter something else. */
export function skippedLoaders(change: Change): LostUse[] {
  return change.keptEntries.flatMap(([was, entry]) => {
    const lost = parametersOf(was).filter((name) => !parametersOf(entry).includes(name));
    const gained = parametersOf(entry).filter((name) => !parametersOf(was).includes(name));
    const loadersOf = (name: string): Location[] =>
      change.after.linesMatching(keyOf(entry), new RegExp(String.raw`\.param\(['"]${name}['"],`));
    if (gained.length !== lost.length || gained.some((name) => loadersOf(name).length > 0)) return [];
    return lost.flatMap((name) =>
      loadersOf(name).map((at) => ({
        subject: name,
        problem: `${entry.name} no longer has the parameter ${name}, so its loader does not run there.`,
        remedy: 'Use one name in the path and in its loader.',
        at,
        doubt: 'its handler may no longer need that',
      })),
    );
  });
}

/** Those of a Django view whose class is the handler. A `dispatch` of its own may pass on other names. */
function verbMethodsOf({ graph }: Inspector, { id, handler }: Entry): NodeId[] {
  const handlers = graph.outgoing(id).flatMap(({ kind, to }) => (kind === 'handles' && to !== handler ? to : []));
  if (handlers.some((it) => it.endsWith('.dispatch'))) return [];
  return handlers.filter((it) => /\.py#.*\.(get|post|put|patch|delete)$/.test(it));
}

function disagreements(
  { before, after }: Change,
  [was, entry]: [Entry, Entry],
  [old, now]: [SymbolNode, SymbolNode],
): LostUse[] {
  const lost = parametersOf(was).filter((name) => !parametersOf(entry).includes(name));
  if (!now.path.endsWith('.py')) return lost.flatMap((name) => readsOf(after, entry, now, name));
  const [wasView, view] = [before.scopeOf(old), after.scopeOf(now)];
  const fault = wasView && view && !faultOf(was, wasView, []) ? faultOf(entry, view, lost) : undefined;
  if (!fault) return now.id === entry.handler ? lost.flatMap((name) => linksGiving(after, entry, name)) : [];
  const isWrappedAnew = decoratorsOf(before, old) !== decoratorsOf(after, now);
  const doubt = isWrappedAnew ? 'a decorator may pass it on under another name' : undefined;
  return [{ subject: now.qualifiedName, problem: `${now.qualifiedName} ${fault}.`, remedy, at: now, doubt }];
}

/** Links by a route's name that were written for fewer parameters than its path now has. */
export function linksLackingParameters(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  const named = (state: Inspector, alias: string): Route[] =>
    state.index.surface().nodes.route.filter(({ aliases }) => aliases?.at(-1) === alias);
  return comparison.nodes.flatMap(({ change: what, after: node }) => {
    const route = what === 'changed' ? undefined : after.index.surface().nodes.route.find(({ id }) => id === node?.id);
    const alias = route && PASSES_ALL.test(route.framework) ? route.aliases?.at(-1) : undefined;
    const old = alias === undefined ? [] : named(before, alias);
    if (!route || old.length === 0 || !old.every((it) => isKnownAsFar(it, route))) return [];
    const most = Math.max(...old.map((it) => parametersOf(it).length));
    if (named(after, alias ?? '').some((it) => parametersOf(it).length <= most)) return [];
    const gained = parametersOf(route).filter((name) => !old.some((it) => parametersOf(it).includes(name)));
    return after.graph.incoming(route.id).flatMap((link) => {
      const text = after.lineAt(link) ?? '';
      const isAsItWas = before.read(change.fileBefore(keyOf(link)))?.includes(text) && !/\*\*|[(,[{]\s*$/.test(text);
      if (!isAsItWas || link.certainty !== 'static' || !BY_NAME.test(text)) return [];
      const problem = `${route.name} now takes ${gained.join(', ')}, which a link to it does not give.`;
      const doubt = route.framework === 'flask' ? 'a default may fill it in' : undefined;
      return { subject: gained.join(', '), problem, remedy: 'Give it there.', at: link, doubt };
    });
  });
}

/** An unknown prefix hides the same in both states, as that of a reusable application does. */
function isKnownAsFar(was: Entry, entry: Entry): boolean {
  const upToUnknown = ({ name }: Entry): string => name.slice(0, name.lastIndexOf(UNKNOWN_PART) + 1);
  return upToUnknown(was) === upToUnknown(entry);
}

export function parametersOf({ name }: Entry): string[] {
  return Array.from(name.matchAll(/\{(\w+)/g), ([, parameter = '']) => parameter);
}

/** `req.params.id`, `const { id } = await params`, `c.req.param('id')` and `@Param('id')`. */
function readsOf(state: Inspector, entry: Entry, handler: SymbolNode, name: string): LostUse[] {
  // The pages router of Next.js has them among the query.
  const holder = /(^|\/)pages\/.*\[/.test(entry.path) ? '(params|query)' : 'params';
  const read = new RegExp(
    String.raw`\b${holder}\)?\??\.${name}\b|[{,]\s*${name}\s*[,}][^=]*=\s*(await )?[\w.]*\b(${holder}|useParams)\b|([pP]aram|paramMap\.get)\((\w+, )?['"]${name}['"]`,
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

/** `url_for('note', id=1)`, `{% url 'note' id=1 %}` and `reverse('note', kwargs={'id': 1})`. */
function linksGiving(state: Inspector, entry: Entry, name: string): LostUse[] {
  const gives = (parameter: string, text: string): boolean =>
    new RegExp(String.raw`${BY_NAME.source}.*\b${parameter}(=|['"]\s*:)`).test(text);
  return state.graph.incoming(entry.id).flatMap((link) => {
    const text = state.lineAt(link) ?? '';
    const isOutdated = gives(name, text) && !parametersOf(entry).every((it) => gives(it, text));
    if (!isOutdated || link.certainty !== 'static') return [];
    const problem = `${entry.name} no longer has the parameter ${name}, which a link to it still gives.`;
    return { subject: name, problem, remedy: 'Give it there under its new name.', at: link };
  });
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
