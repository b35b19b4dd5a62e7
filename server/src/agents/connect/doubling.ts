import { ancestorsOf } from '../../platform/files';
import { isHomeOrAbove } from '../../project/locate';
import type { ClientName } from '../client-names';
import { statusOf } from './connections';
import type { Part } from './part';

/**
 * Whether a client that works in `folder` also runs what `connect` wrote, so that a plugin would say it all twice.
 * Claude Code reads a project's hooks, and Gemini CLI all its settings, only in the folder where it was started.
 */
export function isConnectedAt(folder: string, client: ClientName, kind: Part['kind']): boolean {
  const started = process.env[client === 'gemini' ? 'GEMINI_PROJECT_DIR' : 'CLAUDE_PROJECT_DIR'] || folder;
  const looksAbove = client === 'codex' || (client === 'claude-code' && kind === 'server');
  const folders = looksAbove ? [...ancestorsOf(started)].filter((it) => !isHomeOrAbove(it)) : [started];
  return folders.some((root) => statusOf(root, client).some(({ part, programs }) => part.kind === kind && programs));
}
