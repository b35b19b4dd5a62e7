import { isAscii } from 'node:buffer';
import { lstatSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;
/** The build starts each bundle with its hash: V8 itself would accept the cache of any source of the same length. */
const HASH_LINE = /^\/\/ ([0-9a-f]{20})\n/;

/** Each of these takes Node milliseconds to load, and most runs that import one never call it. */
const SELDOM_USED = /^node:(child_process|crypto|zlib|worker_threads)$/;

function onFirstUse(require: () => object): object {
  let module: object | undefined;
  const load = (): object => (module ??= require());
  return new Proxy(
    {},
    {
      get: (_, name) => Reflect.get(load(), name),
      // What `import()` is turned into copies the members.
      ownKeys: () => Object.keys(load()),
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );
}

/** A cache is code, so its folder must be one that nobody else can write to. */
function privateFolder(): string | undefined {
  const uid = process.getuid?.();
  const folder = join(tmpdir(), `ai-context-code-cache-${uid ?? 'user'}`);
  try {
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats) mkdirSync(folder, { mode: 0o700 });
    else if (!stats.isDirectory()) return undefined;
    else if (uid !== undefined && (stats.uid !== uid || (stats.mode & 0o077) !== 0)) return undefined;
    return folder;
  } catch {
    return undefined;
  }
}

function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

function writeCache(folder: string, file: string, script: Script): void {
  try {
    const temporary = `${file}.${process.pid}-${Math.random().toString(36).slice(2)}`;
    // V8 does not checksum a cache, so one that a power cut tore must never get the real name.
    writeFileSync(temporary, script.createCachedData(), { mode: 0o600, flush: true });
    renameSync(temporary, file);
    for (const name of readdirSync(folder)) {
      const path = join(folder, name);
      if (Date.now() - statSync(path).mtimeMs > MAX_AGE_MS) rmSync(path);
    }
  } catch {
    // Without a cache the next start is only slower.
  }
}

/** Joined as bytes, and as Latin-1 where it can be: Node then keeps a large text outside the heap, and copies it once. */
function asFunction(source: Buffer): string {
  const head = Buffer.from('(function (exports, require, module, __filename, __dirname) {');
  return Buffer.concat([head, source, Buffer.from('\n})')]).toString(isAscii(source) ? 'latin1' : 'utf8');
}

/**
 * Runs a bundle of `directory`, and those that it requires, through V8's code cache.
 * Caches are written on exit, when they hold the functions that ran; `profile` keeps those of different jobs apart.
 * A run that needs a new bundle has gone down new paths in the others too, so it renews them all.
 */
export function runBundle(directory: string, name: string, profile: string, nodeRequire: NodeJS.Require): void {
  const folder = privateFolder();
  const loaded = new Map<string, { exports: unknown }>();

  const variant = /^[a-z][a-z-]{0,30}$/.test(profile) ? `-${profile}` : '';
  const scripts = new Map<string, Script>();
  let isOutdated = false;
  process.once('exit', (status) => {
    if (folder && isOutdated && status === 0) for (const [file, script] of scripts) writeCache(folder, file, script);
  });

  function load(id: string): unknown {
    if (SELDOM_USED.test(id)) return onFirstUse(() => nodeRequire(id) as object);
    if (!/^\.\/[\w.-]+\.js$/.test(id)) return nodeRequire(id);
    const known = loaded.get(id);
    if (known) return known.exports;
    const filename = join(directory, id);
    const source = readFileSync(filename);
    const hash = HASH_LINE.exec(source.toString('latin1', 0, 40))?.[1];
    const file = folder && hash && join(folder, `${hash}-${process.versions.v8}-${process.arch}${variant}`);
    const cachedData = file ? readCache(file) : undefined;
    const script = new Script(asFunction(source), { filename, cachedData });
    if (file) scripts.set(file, script);
    if (file && (!cachedData || script.cachedDataRejected)) isOutdated = true;
    const module = { exports: {} };
    loaded.set(id, module);
    const require = Object.assign((next: string) => load(next), nodeRequire);
    script.runInThisContext().call(module.exports, module.exports, require, module, filename, directory);
    return module.exports;
  }

  load(`./${name}`);
}
