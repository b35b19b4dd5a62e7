import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { applyInstructions, instructionStatus, planInstructions } from '../../server/src/agents/instructions';
import { END_MARKER, START_MARKER } from '../../server/src/model/markers';
import { BLOCK_LINES } from '../../server/src/agents/instructions/block';
import { locateProject } from '../../server/src/project/locate';
import { decodeText } from '../../server/src/text/decode';
import { useSandbox, writeFiles } from '../tools/sandbox';

async function run(root: string, mode) {
  const { changes, problems } = applyInstructions(planInstructions(await locateProject(root), { mode }));
  return [...changes.map(({ action, name }) => `${action} ${name}`), ...problems.map(({ message }) => message)];
}

describe('instruction block', () => {
  const box = useSandbox();

  it('is at most 15 lines of ASCII', () =>
    assert.ok(BLOCK_LINES.length <= 15 && /^[ -~]+$/.test(BLOCK_LINES.join(''))));

  const placements = [
    [{}, ['create AGENTS.md']],
    [{ 'CLAUDE.md': 'Hi' }, ['update CLAUDE.md']],
    [{ 'AGENTS.md': 'Hi', 'CLAUDE.md': 'Not `@AGENTS.md`' }, ['update AGENTS.md', 'update CLAUDE.md']],
    [{ 'AGENTS.md': 'Hi', '.claude/CLAUDE.md': '@../AGENTS.md', 'GEMINI.md': '@./AGENTS.md' }, ['update AGENTS.md']],
    [{ 'AGENTS.md': 'Hi', 'CLAUDE.md': 'AGENTS.md' }, ['update AGENTS.md']],
    [{ 'AGENTS.md': 'Hi', 'AGENTS.override.md': 'Hi' }, ['update AGENTS.md', 'update AGENTS.override.md']],
    [{ 'CLAUDE.md': 'Hi', '.cursor/mcp.json': '{}' }, ['create AGENTS.md', 'update CLAUDE.md']],
    [{ '.github/copilot-instructions.md': 'Hi' }, ['update .github/copilot-instructions.md']],
    [{ '.gemini/settings.json': '{}' }, ['create AGENTS.md', 'create GEMINI.md']],
    [{ '.gemini/settings.json': '{"context":{"fileName":["AGENTS.md"]}}' }, ['create AGENTS.md']],
  ];
  for (const [files, expected] of placements) {
    it(`reaches every agent of ${JSON.stringify(files)}`, async () => {
      const root = box.project(files);
      assert.deepEqual(await run(root, 'init'), expected);
      assert.deepEqual(await run(root, 'init'), []);
      assert.deepEqual(
        await run(root, 'remove'),
        expected.map((change) => change.replace('create', 'delete')),
      );
    });
  }

  it('is added and removed with all other bytes intact', async () => {
    const root = box.project();
    const path = join(root, 'AGENTS.md');
    const piece = fc.constantFrom(
      '# Title',
      '---',
      'a: é',
      '```',
      '\n',
      '\n',
      '\r\n',
      '\r',
      ' ',
      `\`${START_MARKER}\``,
    );
    const save = fc.constantFrom(
      (text) => Buffer.from(text),
      (text) => Buffer.from(text, 'latin1'),
      (text) => Buffer.from(`\ufeff${text}`),
      (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    );
    const property = fc.asyncProperty(fc.array(piece), save, async (pieces, encode) => {
      const bytes = encode(pieces.join(''));
      fs.writeFileSync(path, bytes);
      assert.deepEqual(await run(root, 'init'), ['update AGENTS.md']);
      assert.ok(decodeText(fs.readFileSync(path)).includes(BLOCK_LINES.join('\n')));
      assert.deepEqual(await run(root, 'init'), []);
      await run(root, 'remove');
      assert.deepEqual(fs.readFileSync(path), bytes);
    });
    await fc.assert(property, { seed: 1, numRuns: 120 });
  });

  it('renews an old block on refresh, and leaves a deleted one deleted', async () => {
    const root = box.project({ 'AGENTS.md': `a\n${START_MARKER}\nold\n${END_MARKER}\nb`, 'CLAUDE.md': 'Hi' });
    assert.deepEqual(instructionStatus(await locateProject(root)), {
      current: [],
      outdated: ['AGENTS.md'],
      missing: ['CLAUDE.md'],
      problems: [],
    });
    assert.deepEqual(await run(root, 'refresh'), ['update AGENTS.md']);
    assert.equal(fs.readFileSync(join(root, 'AGENTS.md'), 'utf8'), `a\n${BLOCK_LINES.join('\n')}\nb`);
  });

  it('reports broken markers and leaves them', async () => {
    for (const text of [
      START_MARKER,
      END_MARKER,
      `${START_MARKER}\n${START_MARKER}\n${END_MARKER}`,
      `see ${START_MARKER}`,
    ]) {
      assert.match((await run(box.project({ 'AGENTS.md': text }), 'init')).join(), /^AGENTS\.md:\d has/);
      assert.equal(fs.readFileSync(box.path('shop/AGENTS.md'), 'utf8'), text);
    }
  });

  it('keeps links, and writes through none that leaves the project or leads to code', async () => {
    const root = box.project({ 'docs/rules.md': 'Hi', 'a.ts': '' });
    const links = {
      'AGENTS.md': 'docs/rules.md',
      'CLAUDE.md': 'AGENTS.md',
      'GEMINI.md': '../away.md',
      'AGENTS.override.md': 'a.ts',
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(root, name));
    const [change, ...problems] = await run(root, 'init');
    assert.deepEqual([change, problems.length], ['update docs/rules.md', 2]);
    assert.ok(Object.keys(links).every((name) => fs.lstatSync(join(root, name)).isSymbolicLink()));
    assert.ok(!fs.existsSync(box.path('away.md')));
  });

  it('does not overwrite an edit made since the plan', async () => {
    const root = box.project({ 'AGENTS.md': 'Hi' });
    const plan = planInstructions(await locateProject(root), { mode: 'init' });
    writeFiles(root, { 'AGENTS.md': 'Edited' });
    assert.match(applyInstructions(plan).problems[0].message, /changed meanwhile/);
    assert.equal(fs.readFileSync(join(root, 'AGENTS.md'), 'utf8'), 'Edited');
  });
});
