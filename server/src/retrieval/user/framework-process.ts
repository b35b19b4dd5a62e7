import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isJsonObject } from '../../platform/state-format';
import type { Callee } from './consult';

const MAX_MEMORY_MB = 512;
/** Far above any budget: past it, not even the best results are worth passing between processes. */
const MAX_REPLY_CHARACTERS = 5_000_000;

/** Loads the module, and answers each message with what the named method returns. */
const HOST = `
process.on('disconnect', () => process.exit());
const loaded = import(process.argv[1]).then(({ default: it }) => it?.default ?? it);
loaded.catch(() => {});
process.on('message', async ({ method, argument }) => {
  try {
    const framework = (await loaded) ?? {};
    const { name, version, description, capabilities } = framework;
    const methods = ['discover', 'retrieve'].filter((it) => typeof framework[it] === 'function');
    if (method === 'retrieve') argument.signal = new AbortController().signal;
    const value = method === 'describe' ? { name, version, description, capabilities, methods } : await framework[method]?.(argument);
    if (JSON.stringify([value]).length > ${MAX_REPLY_CHARACTERS}) throw new Error('It overran its budget by far.');
    process.send({ value });
  } catch (error) {
    process.send({ error: String(error?.message ?? error) });
  }
});`;

export interface FrameworkProcess extends Callee {
  call(method: Parameters<Callee['call']>[0] | 'describe', argument?: unknown): Promise<unknown>;
}

/** Runs a user's module in a process of its own, which can be ended whatever it does and cannot write to our output. */
export async function withFrameworkProcess<Value>(
  entry: string,
  signal: AbortSignal,
  use: (framework: FrameworkProcess) => Promise<Value>,
): Promise<Value> {
  const child = spawn(
    process.execPath,
    [`--max-old-space-size=${MAX_MEMORY_MB}`, '-e', HOST, pathToFileURL(entry).href],
    {
      cwd: dirname(entry),
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
      killSignal: 'SIGKILL',
      signal,
    },
  );
  const ended = new Promise<never>((_, reject) => {
    child.on('error', reject);
    child.on('exit', (code, killedBy) =>
      reject(new Error(`Its process ended early (${killedBy ?? `status ${code}`}).`)),
    );
  });
  const call = (method: string, argument?: unknown): Promise<unknown> =>
    new Promise((resolve, reject) => {
      child.once('message', (reply) => {
        const { value, error } = isJsonObject(reply) ? reply : { value: undefined, error: 'It sent no answer.' };
        if (typeof error === 'string') reject(new Error(error));
        else resolve(value);
      });
      child.send({ method, argument });
    });
  try {
    return await Promise.race([use({ call }), ended]);
  } finally {
    child.kill('SIGKILL');
  }
}
