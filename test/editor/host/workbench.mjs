import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { chromium } from 'playwright-core';

export const OFFLINE_BROWSER = [
  '--disable-background-networking',
  '--disable-quic',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

function startServer(prefix, sandbox) {
  const node = join(prefix, 'bin/node');
  // An empty gallery turns the marketplace off.
  const env = { ...process.env, ...sandbox.env, EXTENSIONS_GALLERY: '{}' };
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  const profile = [entry, '--user-data-dir', sandbox.userData, '--extensions-dir', sandbox.extensions];
  execFileSync(node, [...profile, '--install-extension', sandbox.vsix], { env });
  const disabled = ['telemetry', 'update-check', 'proxy', ...(sandbox.askForTrust ? [] : ['workspace-trust'])];
  const options = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', ...disabled.map((name) => `--disable-${name}`)];
  const server = spawn(node, [...profile, ...options], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  // The whole group, with the extension host and the language server, before the sandbox is deleted.
  process.prependListener('exit', () => server.exitCode === null && process.kill(-Number(server.pid), 'SIGKILL'));
  return new Promise((resolve, reject) => {
    server.stdout.on('data', (data) => {
      const address = /listening on http:\/\/([\d.:]+)/.exec(data)?.[1];
      if (address) resolve(address);
    });
    server.on('exit', (status) => reject(new Error(`code-server exited with ${status}`)));
  });
}

function hasCachedWorkspace(sandbox) {
  const cache = join(sandbox.userData, 'User/caches/CachedConfigurations/workspaces');
  const files = existsSync(cache) ? readdirSync(cache).map((id) => join(cache, id, 'workspace.json')) : [];
  return files.some((file) => existsSync(file) && readFileSync(file, 'utf8').includes('folders'));
}

/** code-server with the packaged extension, and a browser page for it. `open` takes the workbench's start-up paths. */
export async function launchWorkbench({ prefix, browserPath, sandbox }) {
  const address = await startServer(prefix, sandbox);
  const browser = await chromium.launch({ executablePath: browserPath, args: OFFLINE_BROWSER });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  function open(paths, place = { folder: sandbox.workspace }) {
    const payload = JSON.stringify(
      Object.entries(paths).map(([key, path]) => [key, `vscode-remote://${address}${path}`]),
    );
    return page.goto(`http://${address}/?${new URLSearchParams({ ...place, payload })}`);
  }
  /**
   * The workbench starts from its cached copy of a workspace file, and loses the real one if that is read first.
   * With nothing cached, about one start in three has no folders for good, so a first visit fills the cache.
   */
  async function openMultiRoot(paths) {
    const place = { workspace: sandbox.multiRoot };
    await open({}, place);
    while (!hasCachedWorkspace(sandbox)) await pause(100);
    return open(paths, place);
  }
  return { page, open, openMultiRoot };
}
