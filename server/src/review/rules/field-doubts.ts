import type { SymbolNode } from '../../model/graph';
import { FlowPaths } from '../../graph/questions/flow-paths';
import { type NodeId, splitFileKey, splitSymbolId } from '../../model/ids';
import { type Entry } from '../../model/surface';
import { escapePattern, wholeWord } from '../../text/patterns';
import { type Change } from '../change';
import type { Inspector } from '../inspector';
import { type Client } from '../requests';

/** Middleware that adds to a reply, and Koa's longer way to set one. */
const REWRITES_BODY = /\.\.\.\w+\.body\b|\.response\.body\s*=|\bres\.(json|send)\s*=/;

/** Why a field that a route seems to have lost may still reach its readers. `isOpen` where the reply has unknown parts. */
export function doubtAboutField(
  change: Change,
  route: Entry,
  clients: readonly Client[],
  field: string,
  isOpen: boolean,
): string | undefined {
  const below = new FlowPaths(change.after.graph).nodesAround([route.id], 'down');
  const name = escapePattern(field);
  const assigned = new RegExp(String.raw`(\[['"]${name}['"]\]|\.${name})\s*=(?!=)|${REWRITES_BODY.source}`);
  return (
    (clients.some(({ isInferred }) => isInferred) ? 'a call was only inferred to reach the route' : undefined) ??
    whoReshapes(change, clients) ??
    mayComeFromElsewhere(change, below, isOpen ? wholeWord(field) : assigned) ??
    (isOpen ? (whoStillSets(change, route, below, field) ?? whoSpreadsMore(change, below)) : undefined)
  );
}

/** Where the change wrote the field, in code that the route runs. */
function mayComeFromElsewhere(change: Change, below: readonly NodeId[], spelling: RegExp): string | undefined {
  const files = new Set(below.map((id) => splitSymbolId(id)?.key));
  const key = change.written.find((it) => files.has(it) && change.gains(it, spelling));
  return key && `it may now come from ${splitFileKey(key).path}`;
}

/** Code that the route runs, and that is edited or new to it, may now hand the field on in a way that is not followed. */
function whoStillSets(change: Change, route: Entry, below: readonly NodeId[], field: string): string | undefined {
  const { before, after, comparison } = change;
  const name = escapePattern(field);
  const sets = new RegExp(String.raw`^\s*${name}: |\.${name} = |\b(as|AS) "?${name}\b`);
  const was = change.keptEntries.find(([, it]) => it === route)?.[0] ?? route;
  const wasBelow = new Set(new FlowPaths(before.graph).nodesAround([was.id], 'down').map((id) => change.symbolNow(id)));
  const edited = new Set(comparison.symbols.map((it) => it.after?.id));
  const setter = below
    .flatMap((id) => (edited.has(id) || !wasBelow.has(id) ? (after.index.symbol(id) ?? []) : []))
    .find((symbol) => after.linesOf(symbol).some((line) => sets.test(line)));
  return setter && `${setter.qualifiedName} still sets it`;
}

/** A shape that was open already does not show one more unknown part. */
function whoSpreadsMore({ before, after, comparison }: Change, below: readonly NodeId[]): string | undefined {
  const spreadsOf = (state: Inspector, symbol: SymbolNode | undefined): number =>
    (symbol &&
      state
        .linesOf(symbol)
        .join('\n')
        .match(/\.\.\.\w|\*\*\w/g)?.length) ??
    0;
  const spreader = comparison.symbols.find(
    (it) => it.after && below.includes(it.after.id) && spreadsOf(after, it.after) > spreadsOf(before, it.before),
  );
  return spreader && `${spreader.after?.qualifiedName} may now spread it in`;
}

/** What a client's wrapper returns is taken for the reply, which holds less well once that wrapper was edited. */
function whoReshapes({ after, comparison }: Change, clients: readonly Client[]): string | undefined {
  const called = clients.flatMap(({ at }) => after.graph.outgoing(at.from).filter(({ line }) => line === at.line));
  const wrapper = comparison.symbols.find((it) =>
    called.some(({ kind, to }) => kind === 'calls' && to === it.after?.id),
  );
  return wrapper && `${wrapper.after?.qualifiedName} changed too, and may supply it`;
}
