import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { entryPoint } from '../platform/assets';
import { writeFileAtomic } from '../platform/atomic-file';
import { stateHome } from '../project/registry';

export const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const batchWord = (text: string): string => `"${text.replaceAll('%', '%%')}"`;

/** Scripts that run the command line on the Node that wrote them (an editor's own, say), or on the system's once that is gone. */
function launcherScripts(runtime: string, args: string[], windows: boolean): Record<string, string> {
  const shell = [
    '#!/bin/sh',
    '# Kept current by the AI Context Engine extension and by `ai-context connect`.',
    // Clients start their servers with few of the user's variables.
    `[ -n "$AI_CONTEXT_HOME" ] || export AI_CONTEXT_HOME=${shellWord(stateHome())}`,
    `runtime=${shellWord(runtime)}`,
    '[ -x "$runtime" ] || runtime=node',
    `ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${args.map(shellWord).join(' ')} "$@"`,
  ];
  const batch = [
    '@echo off',
    'chcp 65001 >nul',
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
