import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { entryPoint } from '../platform/assets';
import { writeFileAtomic } from '../platform/atomic-file';
import { readTextIfPresent, statIfPresent } from '../platform/files';
import { VERSION } from '../platform/version';
import { stateHome } from '../project/registry';

export const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const batchWord = (text: string): string => `"${text.replaceAll('%', '%%')}"`;

/** Scripts that run the command line on the Node that wrote them (an editor's own, say), or on the system's once that is gone. */
export function launcherScripts(runtime: string, args: string[], windows: boolean): Record<string, string> {
  const shell = [
    '#!/bin/sh',
    `# Kept current by AI Context Engine. This is for ${VERSION}.`,
    // Clients start their servers with few of the user's variables.
    `[ -n "$AI_CONTEXT_HOME" ] || export AI_CONTEXT_HOME=${shellWord(stateHome())}`,
    `runtime=${shellWord(runtime)}`,
    '[ -x "$runtime" ] || runtime=node',
    `ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${args.map(shellWord).join(' ')} "$@"`,
  ];
  const batch = [
    '@echo off',
    // Without its own input, chcp would swallow a hook's.
    'chcp 65001 >nul <nul',
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `if not defined AI_CONTEXT_HOME set ${batchWord(`AI_CONTEXT_HOME=${stateHome()}`)}`,
    `${[runtime, ...args].map(batchWord).join(' ')} %*`,
  ];
  return { 'ai-context': `${shell.join('\n')}\n`, ...(windows && { 'ai-context.cmd': `${batch.join('\r\n')}\r\n` }) };
}

export function launcherPath(): string {
  return join(stateHome(), 'bin', process.platform === 'win32' ? 'ai-context.cmd' : 'ai-context');
}

/** Gives agents the command without npm, under a path that outlives updates. */
export function writeLauncher(): void {
  const { file, execArgv } = entryPoint('cli');
  const scripts = launcherScripts(process.execPath, [...execArgv, file], process.platform === 'win32');
  for (const [name, text] of Object.entries(scripts)) {
    const path = join(stateHome(), 'bin', name);
    writeFileAtomic(path, text);
    chmodSync(path, 0o700);
  }
}

/** After an update, a launcher that is in use would start the old release, or one that is gone. */
export function renewLauncher(): void {
  const script = readTextIfPresent(join(stateHome(), 'bin', 'ai-context'));
  if (script === undefined) return;
  const version = /This is for (\S+)\.$/m.exec(script)?.[1] ?? '0';
  const program = /'((?:[^']|'\\'')*)' "\$@"$/m.exec(script)?.[1]?.replaceAll(`'\\''`, "'") ?? '';
  const isOlder = version.localeCompare(VERSION, 'en', { numeric: true }) < 0;
  if (isOlder || !statIfPresent(program)) writeLauncher();
}
