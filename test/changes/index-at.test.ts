import assert from 'node:assert/strict';
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { NOT_IN_CLONE } from '../../server/src/changes/commit-files';
import { indexAt } from '../../server/src/changes/index-at';
import { initialized } from '../tools/indexed';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';
import { PATHS, START, VERSIONS } from '../tools/versions';

const contentOf = (index) => ({
  files: index
    .files()
    .map(({ key, hash, role }) => ({ key, hash, role, symbols: index.symbolsIn(key), edges: index.edgesIn(key) })),
  surface: { ...index.surface() },
  skipped: index.skipped(),
});

async function pastIndex(engine, commit) {
  const { project } = engine;
  return indexAt(project, await engine.index(), new Map([[project.repositories[0], commit]]));
}

describe('the index at a commit', () => {
  const box = useSandbox();

  it('equals a fresh index of a checkout of that commit', async () => {
    const root = box.gitProject(START);
    const engine = await initialized(root);
    const version = fc.option(fc.nat(3), { freq: 6 });
    const edits = fc.array(fc.tuple(fc.constantFrom(...PATHS), version), { minLength: 1, maxLength: 4 });
    const history: [commit: string, fresh: unknown][] = [];
    for (const round of fc.sample(edits, { seed: 5, numRuns: 24 })) {
      for (const [path, number] of round) {
        if (number === null) fs.rmSync(join(root, path), { force: true });
        else writeFiles(root, { [path]: VERSIONS[path][number % VERSIONS[path].length] });
      }
      const commit = commitAll(root);
      await engine.update({ rebuild: true });
      history.push([commit, contentOf(await engine.index())]);
    }
    writeFiles(root, { 'untracked.ts': "import { open } from './lib/cart';\nopen();" });
    for (const [round, [commit, fresh]] of history.entries())
      assert.deepEqual(contentOf(await pastIndex(engine, commit)), fresh, `round ${round}`);
  }).timeout(120_000);

  it('skips and decodes as the index does', async () => {
    const files = {
      'src/a b é.ts': '\ufeffexport function marked() {}\r\n',
      'src/[id].ts': Buffer.from('\ufeffexport function wide() {}', 'utf16le'),
      'src/latin.py': Buffer.from('def café(): ...', 'latin1'),
      'src/unmarked.ts': Buffer.from('export function unmarked() {}', 'utf16le'),
      'node_modules/left-pad/index.js': 'export function pad() {}',
      '.env': 'TOKEN=1',
    };
    const root = box.gitProject(files);
    const engine = await initialized(root);
    const fresh = contentOf(await engine.index());
    for (const path of Object.keys(files)) fs.rmSync(join(root, path));

    const past = contentOf(await pastIndex(engine, 'HEAD'));
    assert.deepEqual(past, fresh);
    assert.deepEqual(
      past.files.map(({ symbols }) => symbols.at(-1).name),
      ['wide', 'marked', 'café'],
    );
    assert.match(past.skipped.find(({ path }) => path === 'src/unmarked.ts').reason, /UTF-16/);
  });

  it('starts as many git processes for fifty files as for one', async () => {
    const modules = (count: number, value: number) =>
      Object.fromEntries(Array.from({ length: count }, (_, at) => [`src/m${at}.ts`, `export const n = ${value};`]));
    const root = box.gitProject(modules(50, 1));
    const engine = await initialized(root);
    const processesFor = async (count: number) => {
      writeFiles(root, modules(count, 20));
      await engine.index();
      const spawn = mock.method(childProcess.ChildProcess.prototype as any, 'spawn');
      await pastIndex(engine, 'HEAD').finally(() => spawn.mock.restore());
      return spawn.mock.callCount();
    };
    const forOne = await processesFor(1);
    assert.ok(forOne > 0);
    assert.equal(await processesFor(50), forOne);
  });

  it('names the files whose old version a partial clone lacks, and fetches nothing', async () => {
    const origin = box.gitProject({ 'cart.ts': 'export function total() {}' }, 'origin');
    writeFiles(origin, { 'cart.ts': 'export function sum() {}' });
    commitAll(origin);
    git(origin, 'config', 'uploadpack.allowFilter', 'true');
    git(box.root, 'clone', '--quiet', '--filter=blob:none', pathToFileURL(origin).href, 'clone');

    const past = await pastIndex(await initialized(box.path('clone')), 'HEAD~1');
    assert.deepEqual(past.skipped(), [{ repo: 'root', path: 'cart.ts', reason: NOT_IN_CLONE }]);
  });
});
