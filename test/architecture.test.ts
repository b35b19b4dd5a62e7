import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join, posix } from 'node:path';

const ROOT = join(__dirname, '..');
/** The table of folders in the documentation is the rule. */
const LAYERS = [...fs.readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8').matchAll(/^\| `([a-z]+)\/` +\|/gm)].map(
  ([, name]) => name,
);

const FRAMEWORKS = fs
  .readdirSync(join(ROOT, 'server/src/frameworks'))
  .filter((name) => name !== 'shared' && !name.endsWith('.ts'));

function sourcesUnder(folder: string) {
  const names = fs.readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.endsWith('.ts')).map((name) => `${folder}/${name.replaceAll('\\', '/')}`);
}

function importsUnder(folder: string) {
  const pattern = /^(?:import|export) (type )?(?:[^;'=(]*?from )?'([^']+)'|\bimport\('([^']+)'\)/gm;
  return sourcesUnder(folder).flatMap((file) =>
    [...fs.readFileSync(join(ROOT, file), 'utf8').matchAll(pattern)].map(([, typeOnly, named, lazy]) => {
      const specifier = named ?? lazy;
      return {
        file,
        typeOnly,
        target: specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : specifier,
      };
    }),
  );
}

/** The files that lie on a cycle of these imports, or lead to one. */
function entangled(imports: { file: string; target: string }[]) {
  const moduleOf = (path: string) => path.replace(/(?:\/index)?(?:\.ts)?\/?$/, '');
  let left = imports.map(({ file, target }) => [moduleOf(file), moduleOf(target)]);
  for (let before = Infinity; left.length < before;) {
    before = left.length;
    const importing = new Set(left.map(([from]) => from));
    left = left.filter(([, to]) => importing.has(to));
  }
  return [...new Set(left.map(([from]) => from))];
}

function filesMatching(folder: string, pattern: RegExp) {
  return sourcesUnder(folder).filter((file) => pattern.test(fs.readFileSync(join(ROOT, file), 'utf8')));
}

const layerOf = (path: string) => LAYERS.indexOf(path.split('/')[2]);

describe('architecture', () => {
  it('documents every folder of the server', () => {
    assert.deepEqual(
      fs.readdirSync(join(ROOT, 'server/src')).filter((name) => !LAYERS.includes(name)),
      [],
    );
  });

  it('lets a folder import only from those above it', () => {
    const inner = importsUnder('server/src').filter(({ target }) => target.startsWith('server/src/'));
    assert.ok(inner.length > 100);
    assert.deepEqual(
      inner.filter(({ file, target }) => layerOf(target) > layerOf(file)),
      [],
    );
  });

  it('recognizes a cycle of imports', () => {
    const imports = [
      { file: 'cart/index.ts', target: 'tax' },
      { file: 'tax.ts', target: 'cart' },
      { file: 'tax.ts', target: 'rates' },
      { file: 'rates.ts', target: 'zod' },
    ];
    assert.deepEqual(entangled(imports), ['cart', 'tax']);
  });

  it('has no cycle at run time', () => {
    const imports = [...importsUnder('server/src'), ...importsUnder('client/src')];
    assert.deepEqual(entangled(imports.filter(({ typeOnly }) => !typeOnly)), []);
  });

  it('has no cycle in the engine, not even of types', () => {
    assert.deepEqual(entangled(importsUnder('server/src/engine')), []);
  });

  it('gives the frameworks one door to the graph', () => {
    const entering = importsUnder('server/src/frameworks').filter(({ target }) =>
      target.startsWith('server/src/graph/'),
    );
    assert.deepEqual([...new Set(entering.map(({ file }) => file))], ['server/src/frameworks/api.ts']);
  });

  it('names no framework in the graph', () => {
    // These folders are named by common words, or by a runtime.
    const names = FRAMEWORKS.filter((name) => !['next', 'injection', 'sql', 'environment', 'bun'].includes(name));
    assert.ok(names.includes('django'));
    assert.deepEqual(filesMatching('server/src/graph', new RegExp(`\\b(?:${names.join('|')})\\b`, 'i')), []);
  });

  it('asks a language for its traits, not for its name', () => {
    const asking = filesMatching('server/src', /isPython|(?:language|semantics\??\.name) [!=]== 'python'/);
    assert.deepEqual(
      asking.filter((file) => !file.startsWith('server/src/languages/')),
      [],
    );
  });

  it('keeps the editor out of the server', () => {
    assert.deepEqual(
      importsUnder('server/src').filter(({ target }) => /^(?:vscode$|client\/)/.test(target)),
      [],
    );
  });

  it('lets the client take only types from the server', () => {
    const fromServer = importsUnder('client/src').filter(({ target }) => target.startsWith('server/'));
    assert.deepEqual(
      fromServer.filter(({ typeOnly }) => !typeOnly),
      [],
    );
  });

  it('imports zod so that its unused parts stay out of the bundles', () => {
    assert.deepEqual(filesMatching('server/src', /import \{ z \} from 'zod'/), []);
  });

  it('reaches git through one module', () => {
    const users = importsUnder('server/src').filter(({ target }) => target === 'simple-git');
    assert.deepEqual([...new Set(users.map(({ file }) => file))], ['server/src/platform/git.ts']);
  });
});
