// Writes dist/types: the declarations that the library's entry reaches, with zod's, so that users install nothing else.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { binOf, dist, root } from '../paths.mjs';

const ENTRY = 'server/src/engine/library/index.d.ts';
const SPECIFIER = /(\bfrom |\bimport\(|^import )["']([^"'\s]+)["']/gm;

export function buildTypes() {
  const emitted = mkdtempSync(join(tmpdir(), 'ai-context-types-'));
  const sourceOf = (file) => join(file.startsWith('zod/') ? join(root, 'node_modules') : emitted, file);
  const files = new Set([ENTRY]);

  /** Notes the file that an import names, and returns its specifier within dist/types. */
  function follow(importer, specifier) {
    const isZod = /^zod(\/|$)/.test(specifier);
    if (!isZod && !specifier.startsWith('.')) return specifier;
    const base = (isZod ? specifier : posix.join(posix.dirname(importer), specifier)).replace(/\.c?js$/, '');
    const endings = ['.d.cts', '/index.d.cts', '.d.ts', '/index.d.ts'];
    const file = endings.map((ending) => base + ending).find((candidate) => existsSync(sourceOf(candidate)));
    if (!file && importer.startsWith('zod/')) return specifier;
    if (!file) throw new Error(`tsc wrote no declarations for ${base}; "npm run typecheck" says why.`);
    files.add(file);
    return `./${posix.relative(posix.dirname(importer), file).replace(/\.d\.(c?)ts$/, '.$1js')}`;
  }

  try {
    const options = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--rootDir', root, '--outDir'];
    const { stdout } = spawnSync(process.execPath, [binOf('typescript', 'tsc'), '-p', root, ...options, emitted]);
    if (!existsSync(sourceOf(ENTRY))) throw new Error(`tsc wrote no declarations:\n${String(stdout)}`);
    rmSync(join(dist, 'types'), { recursive: true, force: true });
    for (const file of files) {
      const text = readFileSync(sourceOf(file), 'utf8');
      const target = join(dist, 'types', file);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(
        target,
        text.replace(SPECIFIER, (_, lead, specifier) => `${lead}"${follow(file, specifier)}"`),
      );
    }
    writeFileSync(join(dist, 'library.d.ts'), `export * from './types/${ENTRY.replace('.d.ts', '.js')}';\n`);
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}
