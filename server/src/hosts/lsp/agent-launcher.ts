import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { entryPoint } from '../../platform/assets';
import { writeFileAtomic } from '../../platform/atomic-file';
import { stateHome } from '../../project/registry';
import type { Channel } from './channel';

const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const batchWord = (text: string): string => `"${text.replaceAll('%', '%%')}"`;

/** Scripts that run the command line on the editor's own Node, or on the system's once that editor is gone. */
function launcherScripts(runtime: string, args: string[], windows: boolean): Record<string, string> {
  const shell = [
    '#!/bin/sh',
    '# Kept current by the AI Context Engine extension.',
    `runtime=${shellWord(runtime)}`,
    '[ -x "$runtime" ] || runtime=node',
    `ELECTRON_RUN_AS_NODE=1 exec "$runtime" ${args.map(shellWord).join(' ')} "$@"`,
  ];
  const batch = [
    '@echo off',
    'chcp 65001 >nul',
    'setlocal',
    'set ELECTRON_RUN_AS_NODE=1',
    `${[runtime, ...args].map(batchWord).join(' ')} %*`,
  ];
  return { 'ai-context': `${shell.join('\n')}\n`, ...(windows && { 'ai-context.cmd': `${batch.join('\r\n')}\r\n` }) };
}

/** Gives agents the command without npm. The extension's folder changes with each update, so every start writes it. */
export function keepLauncher(channel: Channel): void {
  const { file, execArgv } = entryPoint('cli');
  const scripts = launcherScripts(process.execPath, [...execArgv, file], process.platform === 'win32');
  try {
    for (const [name, text] of Object.entries(scripts)) {
      const path = join(stateHome(), 'bin', name);
      writeFileAtomic(path, text);
      chmodSync(path, 0o700);
    }
  } catch (error) {
    channel.logError(error);
  }
}
