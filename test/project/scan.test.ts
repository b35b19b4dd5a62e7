import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { locateProject } from '../../server/src/project/locate';
import { readProjectFile } from '../../server/src/project/read-file';
import { scanProject } from '../../server/src/project/scan';
import { git, useSandbox, writeFiles } from '../tools/sandbox';

const filesNamed = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, 'text']));
const scan = async (root: string, previous?) => scanProject(await locateProject(root), previous);
const pathsOf = ({ files }) => files.map(({ path }) => path);

const SOURCE = [
  'app/build/page.tsx',
  'app/secrets/route.ts',
  'app/vendor/[id]/page.tsx',
  'constructor/a.ts',
  'db/migrations/2_add_password_backup.sql',
  'locales/en/auth.json',
  'messages/pt-BR/auth.json',
  'packages/build/package.json',
  'packages/secrets/package.json',
  'src/env.ts',
  'src/reset-password.service.ts',
];
const SECRET = [
  '.env',
  'a/.ENV.local',
  'prod.env',
  'tls/Server.PEM',
  'id_rsa',
  '.ssh/config',
  '.npmrc',
  'auth.json',
  'Credentials.json',
  'app/secrets/db.txt',
  'config/passwords.csv',
  'shop-dump.sql',
  'data.sqlite',
  'LEGACY/a.ts',
];
const BUILT = ['node_modules/a/index.js', 'dist/a.js', 'packages/build/dist/a.js', 'vendor/a.go', 'shared/a.json'];

describe('scanProject', () => {
  const box = useSandbox();

  it('lists source, and opens no secret', async () => {
    const root = box.project({
      ...filesNamed([...SOURCE, ...SECRET, ...BUILT]),
      'ai-context.yaml': 'exclude: [legacy]\nshare: shared',
    });
    const project = await locateProject(root);
    const result = await scanProject(project);
    assert.deepEqual([pathsOf(result), result.skipped], [['ai-context.yaml', ...SOURCE], []]);
    assert.deepEqual(
      SECRET.filter((path) => readProjectFile(project, 'root', path)),
      [],
    );
    assert.deepEqual(
      BUILT.filter((path) => !readProjectFile(project, 'root', path)),
      [],
    );
  });

  it('follows no link to a secret or out of the project, and says what it skipped', async () => {
    const root = box.project({ '.env': 'A=1', 'a.ts': 'text', 'big.ts': 'x'.repeat(2 ** 20 + 1) });
    box.project({ 'b.ts': 'text' }, 'outside');
    for (const [name, target] of Object.entries({
      'hidden.ts': '.env',
      away: '../outside',
      loop: 'loop',
      'same.ts': 'a.ts',
    })) {
      fs.symlinkSync(target, join(root, name));
    }
    const project = await locateProject(root);
    const result = await scanProject(project);
    assert.deepEqual(pathsOf(result), ['a.ts']);
    assert.deepEqual(
      result.skipped.map(({ path, reason }) => `${path}: ${reason}`),
      ['away: a link that leaves the project', 'big.ts: larger than 1 MB'],
    );
    const readable = ['hidden.ts', 'away/b.ts', '../outside/b.ts', 'loop', 'big.ts', 'same.ts'].filter((path) =>
      readProjectFile(project, 'root', path),
    );
    assert.deepEqual(readable, ['same.ts']);
  });

  it('keeps tracked files that a rule ignores, and leaves nested checkouts out', async () => {
    const root = box.gitProject({ '.gitignore': 'gen/\n', 'gen/a.ts': '', 'gen/b.ts': '' });
    git(root, 'worktree', 'add', 'trees/fix');
    git(root, 'clone', '.', 'copy');
    const first = await scan(root);
    assert.deepEqual(pathsOf(first), ['.gitignore']);
    git(root, 'add', '--force', 'gen/a.ts');
    assert.deepEqual(pathsOf(await scan(root, first.listing)), ['.gitignore', 'gen/a.ts']);
  });

  it('hands back a listing that holds, and sees changes after it has settled', async () => {
    const root = box.gitProject({ '.gitignore': '', 'src/a.ts': '', 'src/b.ts': '' });
    await sleep(80);
    const listing = JSON.parse(JSON.stringify((await scan(root)).listing));
    writeFiles(root, { 'src/a.ts': 'edited' });
    assert.equal((await scan(root, listing)).listing, listing);
    git(root, 'rm', '--cached', 'src/b.ts');
    writeFiles(root, { '.gitignore': 'b.ts' });
    assert.deepEqual(pathsOf(await scan(root, listing)), ['.gitignore', 'src/a.ts']);
  });

  it('equals a fresh scan, and what git lists, after any edits', async () => {
    const folder = fc.constantFrom('', 'a/', 'a/b/', '[x]/', '[x]/b/', 'é d/');
    const rule = fc.constantFrom(
      '*.log',
      '!k.log',
      'b/',
      '!b/',
      '/m.ts',
      'b/m.ts',
      '**/b',
      '*',
      '!*/',
      '!*.ts',
      '# m.ts',
      '[',
      'm.ts  ',
    );
    const edit = fc.oneof(
      fc.tuple(folder, fc.constantFrom('m.ts', 'k.log'), fc.constant('')),
      fc.tuple(
        folder,
        fc.constant('.gitignore'),
        fc.array(rule, { maxLength: 3 }).map((rules) => rules.join('\n')),
      ),
      fc.tuple(folder, fc.constantFrom('b', '.gitignore', 'm.ts'), fc.constant(undefined)),
    );
    let runs = 0;
    const property = fc.asyncProperty(fc.array(edit, { minLength: 12, maxLength: 20 }), async (edits) => {
      const root = box.project(filesNamed(['a/b/m.ts', '[x]/b/k.log', '[x]/m.ts']), `run${runs++}`);
      git(root, 'init');
      let result = await scan(root);
      for (const [prefix, name, text] of edits) {
        if (text === undefined) fs.rmSync(join(root, prefix + name), { force: true, recursive: true });
        else writeFiles(root, { [prefix + name]: text });
        result = await scan(root, result.listing);
        assert.deepEqual(result.files, (await scan(root)).files);
      }
      assert.deepEqual(
        pathsOf(result),
        git(root, 'ls-files', '-z', '--others', '--exclude-standard').split('\0').filter(Boolean).sort(),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
