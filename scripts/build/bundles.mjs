import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { dist, readJson, root } from '../paths.mjs';
import { writeNotices } from './notices.mjs';
import { parserOnlyCompiler } from './parser-only.mjs';
import { packParts } from './parts.mjs';
import { inlineSyntaxKinds } from './syntax-kinds.mjs';

const part = (name, ...modules) => ({ file: `cli.${name}.js`, modules: modules.map((it) => `server/src/${it}.ts`) });

/** Reading all of the command line's code would take a third of a hook's time. Each part builds on those before it. */
const CLI_PARTS = [
  part('main', 'hosts/cli/main', 'hosts/hook/run'),
  part(
    'session',
    'hosts/cli/commands',
    'project/config-reader',
    'hosts/hook/respond',
    'engine/hooks/context',
    'engine/hooks/stop-review',
  ),
  part('search', 'engine/hooks/search-context'),
  part('records', 'engine/hooks/gate', 'engine/hooks/edit-context', 'knowledge/current'),
  part('commands', 'hosts/cli/program', 'hosts/cli/operation-command'),
  part('query', 'engine/operations/query', 'engine/hooks/prompt-context'),
  part('refresh', 'engine/operations/indexing/refresh', 'engine/session/publish', 'agents/launcher'),
  part('rest'),
];

/** `cached` programs are short-lived: a launcher starts them through V8's code cache. */
const PROGRAMS = [
  { name: 'cli', source: 'server/src/hosts/cli/main.ts', cached: true, parts: CLI_PARTS },
  { name: 'parse-worker', source: 'server/src/indexer/parse-worker.ts', cached: true },
  { name: 'checker', source: 'server/src/indexer/checker/child.ts', cached: true, wholeCompiler: true },
  { name: 'server', source: 'server/src/hosts/lsp/main.ts' },
  { name: 'library', source: 'server/src/engine/library/index.ts' },
  { name: 'extension', source: 'client/src/extension.ts' },
  { name: 'diagram', source: 'client/src/pages/diagram.ts', platform: 'browser' },
  { name: 'form', source: 'client/src/pages/form.ts', platform: 'browser' },
  { name: 'memory-report', source: 'server/src/hosts/dashboard/page/memory-report.ts', platform: 'browser' },
  { name: 'dashboard', source: 'server/src/hosts/dashboard/page/main.ts', platform: 'browser' },
];

/** Each of these is a file of its own, shared by the programs and read only when its importer first runs. */
const HEAVY_PACKAGES = /^(yaml|simple-git|smol-toml|ts-morph|@anthropic-ai\/sdk|@vscode\/tree-sitter-wasm)$/;
const MCP_SDK = '@modelcontextprotocol/server';
const COMPILER_MODULE = /languages[\\/]typescript[\\/]compiler\.ts$/;
const SPLITTING = {
  splitting: true,
  format: 'esm',
  outdir: dist,
  chunkNames: 'chunk-[hash]',
  supported: {},
  lineLimit: 0,
};
const GRAMMARS = ['python', 'go', 'java', 'c-sharp', 'ruby', 'php', 'rust'];
const WASM_FILES = ['tree-sitter.wasm', ...GRAMMARS.map((name) => `tree-sitter-${name}.wasm`)];

/** By rename, so that a command that runs during a build never reads half a file. */
function writeOutput(file, contents, mode) {
  const temporary = join(dist, `${file}.${process.pid}`);
  writeFileSync(temporary, contents, { mode });
  renameSync(temporary, join(dist, file));
}

/**
 * One other character doubles the size of a bundle's text in memory. esbuild leaves them only in regular expressions,
 * ours in `String.raw` among them, where an escape means the same.
 */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Leaves heavy packages out of a program, and notes in `chunks` the source of each file that stands in for one. */
function splitChunks(chunks, wholeCompiler) {
  const chunk = (name, source) => {
    const file = `vendor.${name.replace('@', '').replace('/', '-')}.js`;
    chunks.set(file, source);
    return { path: `./${file}`, external: true };
  };
  return {
    name: 'split-chunks',
    setup(hooks) {
      // Its two entry points share their classes, and so one file.
      hooks.onResolve({ filter: /^@modelcontextprotocol\/server(\/stdio)?$/ }, () =>
        chunk('mcp', () => `export { McpServer } from '${MCP_SDK}'; export { serveStdio } from '${MCP_SDK}/stdio';`),
      );
      hooks.onResolve({ filter: HEAVY_PACKAGES }, ({ path, importer }) =>
        COMPILER_MODULE.test(importer) && !wholeCompiler
          ? chunk('parser', parserOnlyCompiler)
          : chunk(path, () => `module.exports = require('${path}');`),
      );
    },
  };
}

/** Only the version is wanted of the manifest. */
const manifestVersion = {
  name: 'manifest-version',
  setup(hooks) {
    hooks.onLoad({ filter: /package\.json$/ }, ({ path }) =>
      path === join(root, 'package.json')
        ? { contents: JSON.stringify({ version: readJson('package.json').version }), loader: 'json' }
        : undefined,
    );
  },
};

/** Its loader declares a `require` of its own, which would hide the one that its `import()` is turned into. */
const treeSitterLoader = {
  name: 'tree-sitter-loader',
  setup(hooks) {
    hooks.onLoad({ filter: /wasm[\\/]tree-sitter\.js$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const contents = source.replace(/const \{ createRequire \} = await import\("module"\);\s*var require = .*/, '');
      if (contents === source) throw new Error(`${path} has changed: check that it still loads when bundled`);
      return { contents };
    });
  },
};

/** Writes the bundles of `dist/`. With `debug` they stay readable and carry source maps. */
export async function buildBundles({ debug }) {
  mkdirSync(dist, { recursive: true });
  const inputs = new Set();
  const chunks = new Map();

  async function compile({ platform = 'node', ...options }) {
    const result = await build({
      absWorkingDir: root,
      bundle: true,
      write: false,
      metafile: true,
      platform,
      format: platform === 'node' ? 'cjs' : 'iife',
      target: platform === 'node' ? 'node20' : 'es2022',
      // Some packages' `main` is a UMD file whose requires a bundler cannot follow.
      mainFields: ['module', 'main'],
      external: ['vscode'],
      // A script that runs from the code cache has no `import()`.
      supported: { 'dynamic-import': false },
      // Names stay, and lines stay short, so that a stack trace can be read.
      minifySyntax: !debug,
      minifyWhitespace: !debug,
      lineLimit: 200,
      sourcemap: debug && 'inline',
      legalComments: 'none',
      logLevel: 'warning',
      define: { BUNDLED: 'true' },
      ...options,
    });
    for (const input of Object.keys(result.metafile.inputs)) inputs.add(input);
    return result;
  }

  async function bundle(file, { executable, isAscii, ...options }) {
    const { outputFiles } = await compile({ outfile: join(dist, file), ...options });
    const text = isAscii ? inAscii(outputFiles[0].text) : outputFiles[0].text;
    const hash = createHash('sha256').update(text).digest('hex').slice(0, 20);
    const firstLine = executable ? '#!/usr/bin/env node\n' : `// ${hash}\n`;
    writeOutput(file, debug && !executable ? text : firstLine + text, executable ? 0o755 : 0o644);
  }

  async function bundleInParts(parts, options) {
    const split = await compile({ ...options, ...SPLITTING });
    await Promise.all(packParts(split, parts).map(({ file, ...packed }) => bundle(file, { ...packed, isAscii: true })));
  }

  const programs = PROGRAMS.filter(({ source }) => existsSync(join(root, source)));
  await Promise.all(
    programs.map(async ({ name, source, cached, wholeCompiler, platform, parts }) => {
      const main = cached ? `${name}.main.js` : `${name}.js`;
      const plugins = [splitChunks(chunks, wholeCompiler), manifestVersion, inlineSyntaxKinds];
      const options = { entryPoints: [source], platform, plugins };
      await (parts && !debug ? bundleInParts(parts, options) : bundle(main, options));
      if (!cached) return;
      const define = { MAIN_BUNDLE: JSON.stringify(main) };
      await bundle(`${name}.js`, { entryPoints: ['server/src/hosts/launcher.ts'], define, executable: true });
    }),
  );
  await Promise.all(
    Array.from(chunks, ([file, source]) =>
      bundle(file, {
        stdin: { contents: source(), resolveDir: root },
        minifyIdentifiers: true,
        plugins: [treeSitterLoader],
        sourcemap: false,
        logLevel: 'error',
      }),
    ),
  );
  for (const file of WASM_FILES) {
    writeOutput(file, readFileSync(join(root, 'node_modules/@vscode/tree-sitter-wasm/wasm', file)));
  }
  writeNotices([
    ...inputs,
    'node_modules/@ts-morph/common/',
    'node_modules/typescript/',
    'node_modules/@vscode/tree-sitter-wasm/',
  ]);
}
