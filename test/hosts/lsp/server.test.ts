import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CancellationTokenSource,
  IPCMessageReader,
  IPCMessageWriter,
  LSPErrorCodes,
  createMessageConnection,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { withLock } from '../../../server/src/platform/lock';
import { useSandbox } from '../../tools/sandbox';
import { bookshop, checkout } from '../built';
import { until } from '../until';

describe('the language server', () => {
  const sandbox = useSandbox();
  let shop, child, connection, state, warnings;
  const run = async (name, input = {}, ...token) =>
    (await connection.sendRequest('aiContext/run', { name, input }, ...token)).output;
  const service = () => join(shop.root, 'api/src/services/orders.ts');
  const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));

  async function start(folder = shop.root) {
    child = fork(join(checkout, 'dist/server.js'), ['--node-ipc'], { env: shop.env, execArgv: [] });
    connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
    connection.onNotification('aiContext/state', (next) => (state = next));
    connection.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, diagnostics }) => (warnings[URI.parse(uri).fsPath] = diagnostics),
    );
    connection.listen();
    const initializationOptions = { folders: [folder], settings: { preciseWhenIdle: false } };
    await connection.sendRequest('initialize', { processId: process.pid, capabilities: {}, initializationOptions });
    await connection.sendNotification('initialized', {});
    await until(() => state);
  }

  beforeEach(() => {
    [shop, state, warnings] = [bookshop(sandbox), undefined, {}];
  });

  afterEach(() => {
    connection.dispose();
    child.kill();
  });

  it('refuses with a code before init, and notices an init on the command line', async () => {
    await start();
    await assert.rejects(run('routes'), { data: { code: 'not-initialized' } });
    await assert.rejects(run('nothing'), { data: { code: 'usage' } });
    shop.cli('init');
    await until(() => state.phase === 'ready');
  });

  it('can be cancelled, and works afterwards', async () => {
    const { stateDir } = shop.json('init');
    await start();
    // The request waits for the lock, so it cannot end before the cancellation arrives.
    await withLock(stateDir, async () => {
      const source = new CancellationTokenSource();
      const request = run('reset', {}, source.token);
      source.cancel();
      await assert.rejects(request, { code: LSPErrorCodes.RequestCancelled });
    });
    assert.ok((await run('reset')).files > 5);
  });

  it('warns about knowledge from the command line, under the path that the editor opened', async () => {
    const link = join(shop.folder, 'link');
    symlinkSync(shop.root, link, 'junction');
    shop.cli('init');
    await start(link);
    const { revision } = state;
    shop.cli('knowledge', 'add', '--claim', 'Free from 50.', '--evidence', 'shippingCents');
    await until(() => state.revision > revision);
    edit(service(), '5000', '1');
    await until(() => warnings[join(link, 'api/src/services/orders.ts')]?.length === 1);
  });

  it('writes the JSON views when idle', async () => {
    const { stateDir } = shop.json('init');
    await start();
    edit(service(), 'cancelOrder', 'voidOrder');
    await until(() => readFileSync(join(stateDir, 'indexes/symbols.json'), 'utf8').includes('voidOrder'));
  });

  it('keeps watching a folder that was deleted and made again', async () => {
    shop.cli('init');
    await start();
    const folder = join(shop.root, 'web/src/components');
    rmSync(folder, { recursive: true });
    mkdirSync(folder);
    await sleep(1000);
    const { revision } = state;
    writeFileSync(join(folder, 'Cart.tsx'), 'export function Cart() {}');
    await until(() => state.revision > revision);
  });

  it('reports a mistake in the configuration, and recovers when it is mended', async () => {
    shop.cli('init');
    await start();
    const config = join(shop.root, 'ai-context.yaml');
    edit(config, 'repositories:', 'repositorys:');
    await until(() => state.phase === 'failed');
    assert.match(state.problem, /ai-context\.yaml:3/);
    edit(config, 'repositorys:', 'repositories:');
    await until(() => state.phase === 'ready');
  });
});
