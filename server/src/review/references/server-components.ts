import { is } from '../../graph/evaluator/values';
import { isScript } from '../../languages/file-kinds';
import { leavesEntry } from '../../model/edge-kinds';
import type { Edge } from '../../model/graph';
import { type FileKey, keyOf, locationOf, type NodeId, splitFileKey, splitSymbolId, symbolId } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

export const OF_BROWSER = /^\s*['"]use client['"]/m;
const BROWSER_HOOK = /^use(State|Reducer|(Layout)?Effect|Context|Transition|ActionState|Router|Pathname|SearchParams)$/;
const SERVER_ROOT = /(^|\/)app\/(.*\/)?(page|layout)\.[jt]sx?$/;

interface HookCall {
  name: string;
  line: number;
  owner: NodeId;
}

/** In Next.js's `app` folder, all that a page shows runs on the server, down to the first file with `'use client'`. */
export function hooksOnServer(change: Change): LostUse[] {
  const { before, after } = change;
  if (!after.index.surface().nodes.screen.some(({ framework }) => framework === 'next')) return [];
  return change.written.filter(isScript).flatMap((key) => {
    const hook = hookRunOnServer(after, key);
    if (!hook || hookRunOnServer(before, change.fileBefore(key))) return [];
    const { path } = splitFileKey(key);
    const passesOn = (user: FileKey): boolean => (after.codebase.file(user)?.code.reexports?.length ?? 0) > 0;
    const hasClientBarrel = after.index.filesUsing(key).some((it) => isOfBrowser(after, it) && passesOn(it));
    return {
      subject: path,
      problem: `${path} calls ${hook.name}, but is part of a server component.`,
      remedy: "Begin the file with 'use client'.",
      at: locationOf(key, hook.line),
      doubt: hasClientBarrel ? 'a client file passes it on' : undefined,
    };
  });
}

function isOfBrowser(state: Inspector, key: FileKey): boolean {
  return OF_BROWSER.test(state.read(key) ?? '');
}

function hookRunOnServer(state: Inspector, key: FileKey): HookCall | undefined {
  return isOfBrowser(state, key) ? undefined : hookCallsIn(state, key).find(({ owner }) => runsOnServer(state, owner));
}

function hookCallsIn(state: Inspector, key: FileKey): HookCall[] {
  const { file, evaluator } = state.tracer(key) ?? {};
  if (!file || !evaluator) return [];
  return file.code.calls.flatMap(({ callee, line, scope }, index) => {
    const name = file.lastNameOf(callee) ?? '';
    const hook = BROWSER_HOOK.test(name) ? evaluator.callAt(evaluator.moduleFrame(file), index).callee : undefined;
    const isReacts = is(hook, 'external') && /^(react|next\/navigation)$/.test(hook.module);
    return isReacts ? { name, line, owner: symbolId(key, file.scope(scope).owner) } : [];
  });
}

function runsOnServer(state: Inspector, symbol: NodeId): boolean {
  const isRun = (edge: Edge): boolean =>
    /^(calls|renders)$/.test(edge.kind) && edge.certainty === 'static' && !isOfBrowser(state, keyOf(edge));
  const above = new Set([symbol]);
  for (const id of above) {
    const edges = state.graph.incoming(id);
    if (edges.some((it) => leavesEntry(it) && SERVER_ROOT.test(splitFileKey(splitSymbolId(id)?.key ?? '').path)))
      return true;
    for (const { from } of edges.filter(isRun)) above.add(from);
  }
  return false;
}
