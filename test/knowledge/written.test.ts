import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { applyEdits, reviewable } from '../review/reviewing';
import { commitAll, useSandbox } from '../tools/sandbox';

const FILES = {
  'AGENTS.md': `
    # Rules

    - \`roundPrice\` must round half to even, because the
      ledger does, and the totals are compared nightly.
    - Be kind.
  `,
  'CHANGELOG.md': '- `roundPrice` must now be imported by name, because the default export is gone.\n',
  'src/price.ts': `
    export function roundPrice(cents: number) {
      return Math.round(cents);
    }
  `,
  'src/codes.ts': `
    // IMPORTANT: keep in sync with parseCountryCode, or imports will fail.
    export const COUNTRY_CODES = ['de', 'fr'];

    // The user must be signed in.
    export function profile() {}
  `,
  'src/import.ts': `
    export function parseCountryCode(text: string) {
      return text.toLowerCase();
    }
  `,
};

describe('what a team has written', () => {
  const box = useSandbox();

  it('comes up, quoted with its place', async () => {
    const { engine } = await reviewable(box, FILES);
    const { passages } = await engine.run('show', { target: 'roundPrice' });
    assert.deepEqual(
      passages.map(({ path, line }) => `${path}:${line}`),
      ['AGENTS.md:3'],
    );
    assert.match(passages[0].text, /because the ledger does/);
    const { notes } = await engine.run('query', { task: 'round prices down' });
    assert.ok(notes.some(({ path, line }) => path === 'AGENTS.md' && line === 3));
  });

  it('is noted by a review when its subject changes without it', async () => {
    const app = await reviewable(box, FILES);
    assert.deepEqual(await app.findings({ 'src/price.ts': ['cents: number', 'cents: number, step = 1'] }), [
      'note left-behind AGENTS.md @ AGENTS.md',
    ]);
    assert.deepEqual(await app.findings({ 'src/price.ts': ['Math.round', 'Math.floor'] }), []);
  });

  it('is suggested from documents, comments, history and conversations', async () => {
    const { engine, root } = await reviewable(box, FILES);
    applyEdits(root, { 'src/import.ts': ['text.toLowerCase()', 'text.trim().toLowerCase()'] });
    commitAll(root, 'Fix imports from spreadsheets\n\nCells are padded, which caused every code to be refused.');
    const log = box.path('log.jsonl');
    const content = 'No, never call roundPrice on a refund, because it is already in whole cents.';
    fs.writeFileSync(log, JSON.stringify({ type: 'user', message: { content } }));
    await engine.run('memory.extract', { file: log });

    const { items } = await engine.run('knowledge.suggest', {});
    assert.deepEqual(Object.fromEntries(items.map(({ from, evidence }) => [from, evidence])), {
      document: ['src/price.ts#roundPrice'],
      comment: ['src/codes.ts#COUNTRY_CODES', 'src/import.ts#parseCountryCode'],
      history: ['src/import.ts#parseCountryCode'],
      conversation: ['src/price.ts#roundPrice'],
    });
    assert.equal(items.length, 4);
  });

  it('becomes a claim only when asked, and never returns once dismissed', async () => {
    const { engine, root } = await reviewable(box, FILES);
    const claims = async () => (await engine.run('knowledge.list', { origin: 'person' })).items;
    const [kept, dismissed] = (await engine.run('knowledge.suggest', {})).items;
    assert.deepEqual(await claims(), []);
    await engine.run('knowledge.accept', { ids: [kept.id] });
    await engine.run('knowledge.dismiss', { ids: [dismissed.id] });
    applyEdits(root, {
      'AGENTS.md': ['# Rules', '# Rules\n\nRead them.'],
      'src/codes.ts': ['// IMPORTANT', '\n// IMPORTANT'],
    });
    assert.deepEqual((await engine.run('knowledge.suggest', {})).items, []);
    assert.deepEqual(
      (await claims()).map(({ claim }) => claim),
      [kept.claim],
    );
  });
});

describe('more of what rots', () => {
  const box = useSandbox();
  const checkAfter = async (files, edits) => {
    const { engine, root } = await reviewable(box, files);
    assert.deepEqual((await engine.run('check', {})).items, []);
    applyEdits(root, edits);
    commitAll(root);
    return (await engine.run('check', {})).items.map(
      ({ path, line, message }) => `${path}:${line} ${message.replace(/ since \w+/, '')}`,
    );
  };

  it("finds a drawing's dead folder, and not what lay in it", async () => {
    const drawing = '```\nshop/\n|-- api/\n|   `-- old/\n|       `-- a.ts\n`-- web/\n    `-- old/\n```\n';
    const files = { 'AGENTS.md': drawing, 'api/b.ts': '', 'api/old/a.ts': 'a', 'web/old/c.ts': '' };
    assert.deepEqual(await checkAfter(files, { 'api/old/a.ts': null, 'api/old': null }), [
      'AGENTS.md:4 The path api/old/ no longer exists.',
    ]);
  });

  it('finds a glob that matched files once', async () => {
    const rule = '.github/instructions/views.instructions.md';
    const files = {
      [rule]: '---\napplyTo: "web/**/*.{jsx,vue},never/**"\n---\nNo requests.\n',
      'web/a.jsx': '',
      'b.ts': '',
    };
    assert.deepEqual(await checkAfter(files, { 'web/a.jsx': null }), [
      `${rule}:2 The glob web/**/*.{jsx,vue} matches no file, so this rule is not loaded for it.`,
    ]);
  });

  it('finds a just recipe and an environment variable', async () => {
    const files = {
      'AGENTS.md': 'Just run `just seed`, and make sure of it.\n\n```sh\nSEED_ROWS=9 just test\n```\n',
      justfile: 'seed rows="1":\n  echo\n\ntest:\n  echo\n',
      'seed.py': 'import os\n\ndef rows():\n    return os.environ.get("SEED_ROWS")\n',
    };
    assert.deepEqual(await checkAfter(files, { justfile: ['seed', 'fill'], 'seed.py': ['SEED_ROWS', 'FILL_ROWS'] }), [
      'AGENTS.md:1 The target seed no longer exists.',
      'AGENTS.md:4 The variable SEED_ROWS no longer exists.',
    ]);
  });

  it('makes one finding of the paths that now lie under one package', async () => {
    const files = {
      'AGENTS.md': 'See `src/a.ts`.\nAnd `src/b.ts`.\n',
      'src/a.ts': 'export const a = 1;',
      'src/b.ts': 'export const b = 2;',
    };
    const moved = {
      'src/a.ts': null,
      'src/b.ts': null,
      'apps/web/src/a.ts': files['src/a.ts'],
      'apps/web/src/b.ts': files['src/b.ts'],
    };
    assert.deepEqual(await checkAfter(files, moved), [
      'AGENTS.md:1 2 paths, such as src/a.ts, now lie under apps/web/. Put that in front of each.',
    ]);
  });
});
