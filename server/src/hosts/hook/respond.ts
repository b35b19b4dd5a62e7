import { spawn } from 'node:child_process';
import type { ClientName } from '../../agents/client-names';
import type { HookEvent, HookReply } from '../../agents/hooks/event';
import { Engine } from '../../engine/engine';
import type { StateLocation } from '../../model/project';
import { unlessAborted } from '../../platform/abort';
import { entryPoint } from '../../platform/assets';
import { nearestFolder } from '../../platform/files';
import { inspectLock } from '../../platform/lock';

/** Enough to take in an edit on a busy machine. The agent is waiting. */
const TIME_LIMIT_MS = 4000;
/** Another writer may be at a first index, which takes much longer than anyone should wait. */
const TIME_LIMIT_WHILE_LOCKED_MS = 1500;

const TIME_LIMIT_AT_STOP_MS = 50_000;

/** `isLate` when work was left unfinished, which must not keep the process alive. */
export async function respond(
  event: HookEvent,
  folder: string,
  canAsk: boolean,
  /** The client, where its plugin asks: that runs in every project. */
  pluginOf: ClientName | undefined,
): Promise<HookReply & { isLate?: true }> {
  const { CLAUDE_PROJECT_DIR: started } = process.env;
  const folders: [string, ...string[]] = [folder, ...(event.roots ?? []), ...(started ? [started] : [])];
  if (pluginOf && (await import('../../agents/connect/doubling')).isConnectedAt(folder, pluginOf, 'hooks')) return {};
  const initialized = pluginOf && (await firstInitialized(folders));
  if (pluginOf && !initialized) return {};
  if (event.kind === 'before-edit') {
    const { objectionTo } = await import('../../engine/hooks/gate');
    const objection = await objectionTo(event.paths ?? [], folders, canAsk, event.conversation);
    if (objection) return { objection };
  }
  const [engine, state] = initialized ?? (await firstInitialized(folders)) ?? [];
  if (!engine || !state) return {};

  if (event.task && event.conversation) {
    const { tieTaskTo } = await import('../../engine/hooks/task-conversation');
    await tieTaskTo(event.conversation, event.task, state, engine.project.root);
    return {};
  }

  const { contextFor } = await import('../../engine/hooks/context');
  const isLocked = inspectLock(state.stateDir).state === 'held';
  const usualLimit = isLocked ? TIME_LIMIT_WHILE_LOCKED_MS : TIME_LIMIT_MS;
  const signal = AbortSignal.timeout(event.kind === 'stop' ? TIME_LIMIT_AT_STOP_MS : usualLimit);
  try {
    const text = await unlessAborted(contextFor(engine, state, event, folder, { signal }), signal);
    return event.kind === 'stop' ? { goOn: text } : { context: text };
  } catch (error) {
    if (!signal.aborted) throw error;
    if (!isLocked) refreshInBackground(engine.project.root);
    return { isLate: true };
  }
}

/** An agent that has changed its folder to outside the project is still working on that project. */
async function firstInitialized(folders: readonly string[]): Promise<[Engine, StateLocation] | undefined> {
  for (const folder of new Set(folders.map(nearestFolder))) {
    const engine = await Engine.open(folder);
    const state = await engine.findState();
    if (state) return [engine, state];
  }
  return undefined;
}

/** Otherwise every later hook would begin the same long update, and give it up. */
function refreshInBackground(root: string): void {
  const { file, execArgv } = entryPoint('cli');
  const args = [...execArgv, file, 'refresh', '--no-instructions', '--no-analysis'];
  spawn(process.execPath, args, { cwd: root, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', (error) => process.stderr.write(`ai-context: ${error.message}\n`))
    .unref();
}
