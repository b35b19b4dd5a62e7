import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from './paths.mjs';

function isInstalled([name, version]) {
  const manifest = ['node_modules', name, 'package.json'];
  return existsSync(join(root, ...manifest)) && readJson(...manifest).version === version;
}

/** Installs the dependencies unless each is there in its pinned version. */
export function installMissing() {
  if (Object.entries(readJson('package.json').devDependencies).every(isInstalled)) return;
  console.error('Installing dependencies...');
  const verb = existsSync(join(root, 'package-lock.json')) ? ['ci'] : ['install', '--no-save'];
  // The npm that called us passes its own options down, such as --global, --dry-run or --omit=dev.
  const options = ['--include=dev', '--global=false', '--location=project', '--dry-run=false', '--ignore-scripts'];
  const { status } = spawnSync('npm', [...verb, ...options, '--no-audit', '--no-fund'], {
    cwd: root,
    env: { ...process.env, npm_config_prefix: undefined },
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  if (status !== 0) throw new Error('npm could not install the dependencies; see its output above.');
}
