// Provides code-server and Chromium for the editor suite, outside the checkout.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from '../../../scripts/run.mjs';

// Pinned: the suite relies on the workbench's hooks for running extension tests.
const CODE_SERVER_VERSION = '4.114.0';

export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'ai-context-engine');

/** The folder of a conda environment that holds code-server, or undefined where there is no micromamba. */
export function installCodeServer() {
  if (process.env.CODE_SERVER_PREFIX) return process.env.CODE_SERVER_PREFIX;
  const micromamba = process.platform !== 'win32' && findProgram('micromamba');
  if (!micromamba) return undefined;
  const prefix = join(cacheFolder, `code-server-${CODE_SERVER_VERSION}`);
  const done = join(prefix, '.complete');
  if (existsSync(done)) return prefix;
  console.log(`Installing code-server ${CODE_SERVER_VERSION} in ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const source = ['--override-channels', '--channel', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`];
  execFileSync(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source], { stdio: 'inherit' });
  writeFileSync(done, '');
  return prefix;
}

/** The browser's path, or undefined where there is none and no apt to install one. */
export function installChromium() {
  const find = () => process.env.CHROMIUM || findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (find() || !findProgram('apt-get')) return find();
  console.log('Installing Chromium with apt');
  const [command, ...prefix] = process.getuid() === 0 ? ['apt-get'] : ['sudo', '--non-interactive', 'apt-get'];
  const options = {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  };
  execFileSync(command, [...prefix, 'update'], options);
  execFileSync(command, [...prefix, 'install', '--yes', '--no-install-recommends', 'chromium'], options);
  return find();
}
