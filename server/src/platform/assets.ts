import { join } from 'node:path';

/** The build defines this. From source, under tsx, it does not exist. */
declare const BUNDLED: true | undefined;

/** Programs that run beside the main one, by their name in `dist/`. `scripts/build/bundles.mjs` lists them too. */
const ENTRY_SOURCES = {
  cli: 'hosts/cli/main.ts',
  checker: 'indexer/checker/child.ts',
  'parse-worker': 'indexer/parse-worker.ts',
} as const;

export interface EntryPoint {
  file: string;
  /** Node's options for `fork` or `new Worker`. */
  execArgv: string[];
}

function isBundled(): boolean {
  return typeof BUNDLED !== 'undefined';
}

function packageRoot(): string {
  return join(__dirname, isBundled() ? '..' : '../../..');
}

export function entryPoint(name: keyof typeof ENTRY_SOURCES): EntryPoint {
  if (isBundled()) return { file: join(__dirname, `${name}.js`), execArgv: [] };
  return {
    file: join(packageRoot(), 'server/src', ENTRY_SOURCES[name]),
    execArgv: ['--require', join(packageRoot(), 'node_modules/tsx/dist/cjs/index.cjs')],
  };
}

/** The tree-sitter runtime or a grammar. `scripts/build/bundles.mjs` lists those that are shipped. */
export function wasmPath(name: string): string {
  const file = `${name}.wasm`;
  return isBundled() ? join(__dirname, file) : join(packageRoot(), 'node_modules/@vscode/tree-sitter-wasm/wasm', file);
}

/** A page's script, which exists only once the project is built. */
export function bundlePath(file: string): string {
  return join(packageRoot(), 'dist', file);
}

export function mediaPath(...parts: string[]): string {
  return join(packageRoot(), 'media', ...parts);
}
