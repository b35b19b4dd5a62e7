import { fork } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-languageserver/node';
import { git } from '../tools/sandbox';
import { cli, copyOf, dist, quantile, sampleOf, scratch, timed } from './tools';

const WARM_UP = 5;
/** Saves that change what routes and tables are assembled from. */
const NEW_REQUESTS = 15;

const residentMegabytes = (pid: number) =>
  process.platform === 'linux'
    ? Math.round(Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024)
    : NaN;

/** Saves files under the real language server, and times each until it has sent its diagnostics and its new state. */
async function saves(root: string, files: string[], rounds: number) {
  const server = fork(join(dist, 'server.js'), ['--node-ipc'], { execArgv: [] });
  const connection = createMessageConnection(new IPCMessageReader(server), new IPCMessageWriter(server));
  let wake = () => {};
  const nextState = () => new Promise<void>((resolve) => (wake = resolve));
  connection.onNotification('aiContext/state', () => wake());
  connection.listen();
  const started = nextState();
  await connection.sendRequest('initialize', {
    capabilities: {},
    initializationOptions: { folders: [root], settings: { preciseWhenIdle: false } },
  });
  await connection.sendNotification('initialized', {});
  await started;

  const originals = files.map((file) => fs.readFileSync(join(root, file), 'utf8'));
  const save = async (path: string, text: string) => {
    fs.writeFileSync(path, text);
    const [begin, fresh] = [performance.now(), nextState()];
    await connection.sendNotification('aiContext/changed', { paths: [path] });
    await fresh;
    return performance.now() - begin;
  };
  const times = [];
  const memory = [];
  for (let round = 0; round < rounds; round++) {
    const path = join(root, files[round % files.length]);
    // A line at the top moves every other, which is the costlier kind of edit.
    times.push(await save(path, `export function added${round}() {}\n${originals[round % files.length]}`));
    const { output }: any = await connection.sendRequest('aiContext/run', {
      name: 'query',
      input: { task: `added${round}`, quick: true },
    });
    if (!path.endsWith(output.items[0]?.path)) throw new Error(`Round ${round} was answered from an old index.`);
    if ((round + 1) % (rounds / 5) === 0) memory.push(residentMegabytes(server.pid));
  }
  const requests = [];
  for (const [at, file] of files.slice(0, NEW_REQUESTS).entries())
    requests.push(await save(join(root, file), `fetch('/added/${at}');\n${originals[at]}`));
  connection.dispose();
  server.kill();
  const [median, p95] = [0.5, 0.95].map((share) => Math.round(quantile(times.slice(WARM_UP), share)));
  return {
    saves: rounds,
    'save, median ms': median,
    'save, p95 ms': p95,
    'with a new request, median ms': Math.round(quantile(requests, 0.5)),
    'MB after each fifth': memory.join(' '),
  };
}

async function indexAndSave(root: string, files: string[], rounds: number) {
  const { seconds, megabytes } = timed([...cli, 'init', '--no-instructions'], root);
  return { 'first index s': seconds.toFixed(1), MB: megabytes, ...(await saves(root, files, rounds)) };
}

export async function benchmarkSaves(folder: string) {
  const root = copyOf(folder);
  return [await indexAndSave(root, sampleOf(root, 100), 1000)];
}

/** The same project ten times over, each copy in a folder of its own. */
export async function benchmarkScale(folder: string) {
  const one = copyOf(folder);
  const many = fs.mkdtempSync(join(scratch, 'tenfold-'));
  for (let copy = 0; copy < 10; copy++)
    fs.cpSync(one, join(many, `copy${copy}`), { recursive: true, filter: (path) => path !== join(one, '.git') });
  git(many, 'init', '--quiet');
  const files = sampleOf(one, 100);
  return [
    { copies: 1, ...(await indexAndSave(one, files, 100)) },
    {
      copies: 10,
      ...(await indexAndSave(
        many,
        files.map((file) => `copy0/${file}`),
        100,
      )),
    },
  ];
}
