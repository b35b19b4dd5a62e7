import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';

const WRITES = ['writeFileSync', 'appendFileSync', 'renameSync', 'rmSync', 'fsyncSync', 'mkdirSync'];

/**
 * Runs `work` with the disk failing from its `step`th write on, which is left half done. As no clean-up succeeds
 * either, the files end up as a kill would leave them. Returns whether `work` got that far, and what it threw.
 */
export function failFromWrite(step: number, work: () => unknown) {
  const originals = Object.fromEntries(WRITES.map((name) => [name, fs[name]]));
  let writes = 0;
  let nested = false;
  for (const name of WRITES) {
    fs[name] = (...args) => {
      if (nested) return originals[name](...args);
      nested = true;
      try {
        if (++writes < step) return originals[name](...args);
        if (writes === step && name.endsWith('FileSync'))
          originals[name](args[0], args[1].slice(0, args[1].length >> 1));
        throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
      } finally {
        nested = false;
      }
    };
  }
  try {
    work();
    return { reached: writes >= step, error: undefined };
  } catch (error) {
    return { reached: writes >= step, error };
  } finally {
    Object.assign(fs, originals);
  }
}

/** Starts a process that runs `body` as an async function, in which `load('platform/lock')` loads a server module. */
export function startScript(body: string) {
  const source = JSON.stringify(join(__dirname, '../../server/src/'));
  const script = `const load = (name) => require(${source} + name); (async () => { ${body} })();`;
  const child = spawn(process.execPath, ['--require', require.resolve('tsx/cjs'), '--eval', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return { child, spoke: once(child.stdout, 'data'), ended: once(child, 'exit').then(([code]) => code) };
}
