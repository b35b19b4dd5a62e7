import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join, posix } from 'node:path';

const ROOT = join(__dirname, '..');
/** The table of folders in the documentation is the rule. */
const LAYERS = [...fs.readFileSync(join(ROOT, 'docs/architecture.md'), 'utf8').matchAll(/^\| `([a-z]+)\/` +\|/gm)].map(
  ([, name]) => name,
);

function importsUnder(folder: string) {
  const files = fs.readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' });
  return files
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => {
      const file = `${folder}/${name.replaceAll('\\', '/')}`;
      const pattern = /^(?:import|export) (type )?(?:[^;'=(]*?from )?'([^']+)'|\bimport\('([^']+)'\)/gm;
      return [...fs.readFileSync(join(ROOT, file), 'utf8').matchAll(pattern)].map(([, typeOnly, named, lazy]) => {
        const specifier = named ?? lazy;
        return {
          file,
          typeOnly,
          target: specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : specifier,
        };
      });
    });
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

  it('reaches git through one module', () => {
    const users = importsUnder('server/src').filter(({ target }) => target === 'simple-git');
    assert.deepEqual([...new Set(users.map(({ file }) => file))], ['server/src/platform/git.ts']);
  });
});
