import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Engine } from '../../server/src/engine/engine';
import { withProjectFields } from '../../server/src/project/config-edit';
import { estimateTokens } from '../../server/src/text/tokens';
import { indexed, initialized } from '../tools/indexed';
import { git, useSandbox, writeFiles } from '../tools/sandbox';

const FILES = {
  'cart.ts': 'export function total() { return 1; }',
  'cart.test.ts': "import { total } from './cart';\ntotal();",
};

describe('tasks', () => {
  const box = useSandbox();

  it('never gives the id of a dropped item to a new one', async () => {
    const engine = await indexed(box, FILES);
    await engine.run('start', { goal: 'Sum carts', requirements: ['Sums lines'] });
    await engine.run('task.update', { kind: 'requirement', id: 'r1', status: 'dropped' });
    assert.equal((await engine.run('task.update', { kind: 'requirement', text: 'Rounds' })).id, 'r2');
    assert.equal((await engine.run('task.update', { kind: 'subtask', text: 'Add it' })).id, 's1');
  });

  it('refuses completion until each requirement is implemented, validated and fresh', async () => {
    const engine = await indexed(box, FILES);
    const { id } = await engine.run('start', { goal: 'Sum carts', requirements: ['Sums lines'] });
    const trace = (change) => engine.run('task.update', { kind: 'requirement', id: 'r1', ...change });
    await assert.rejects(engine.run('task.complete', {}), /r1 \(Sums lines\): not implemented; not validated/);
    await assert.rejects(trace({ status: 'done' }), /cannot be "done"/);
    await trace({ implementedBy: ['total'], command: 'npm test' });
    writeFiles(engine.project.root, { 'cart.ts': 'export function total() { return 2; }' });
    await assert.rejects(engine.run('task.complete', {}), /stale evidence/);
    await trace({ implementedBy: ['total'] });
    await assert.rejects(engine.run('task.complete', {}), /: not validated/);
    await trace({ validatedBy: ['cart.test.ts'] });
    await engine.run('task.complete', {});
    const tasks = join((await engine.state()).recordsDir, 'tasks');
    assert.deepEqual(
      ['active', 'completed'].map((folder) => fs.readdirSync(join(tasks, folder))),
      [[], [`${id}.json`]],
    );
  });

  it('briefs whoever resumes on stale requirements and on answers', async () => {
    const engine = await indexed(box, FILES);
    await engine.run('start', { goal: 'Sum carts', requirements: ['Sums lines'] });
    const trace = () =>
      engine.run('task.update', {
        kind: 'requirement',
        id: 'r1',
        implementedBy: ['total'],
        validatedBy: ['cart.test.ts'],
      });
    await trace();
    await engine.run('task.update', { kind: 'question', text: 'Which currency?', answer: 'Euro' });
    for (let step = 0; step < 6; step++) await engine.run('task.log', { text: 'Worked' });
    await engine.run('compress', {});
    await engine.run('pause', {});
    writeFiles(engine.project.root, { 'cart.ts': 'export function total() { return 2; }' });
    for (const text of [(await engine.run('resume', {})).briefing, (await engine.run('briefing', {})).text])
      assert.match(text, /r1 \(stale evidence: `cart.ts#total`\): Sums lines[^]*Which currency\? → Euro/);
    await trace();
    assert.doesNotMatch((await engine.run('briefing', {})).text, /Open requirements/);
  });

  it('cuts a long line before it leaves out a blocker', async () => {
    const engine = await indexed(box, FILES);
    await engine.run('start', { goal: 'Sum carts', requirements: ['Sums lines'] });
    for (const text of [`Build fails: ${'at a frame '.repeat(170)}`, 'No tax table'])
      await engine.run('task.update', { kind: 'blocker', text });
    assert.match(
      (await engine.run('briefing', { maxTokens: 300 })).text,
      /Sums lines[^]*Build fails.*…\n.*No tax table/,
    );
  });

  it('refuses what it would lose or what proves nothing', async () => {
    const root = box.gitProject(FILES);
    git(root, 'commit', '--quiet', '--allow-empty', '-m', 'Second');
    const engine = await initialized(root);
    await engine.run('start', { goal: 'Sum carts', requirements: ['Sums lines'], subtasks: ['Write it'] });
    await assert.rejects(engine.run('task.update', { kind: 'subtask', id: 's1', command: 'make' }), /has no command/);
    await assert.rejects(
      engine.run('task.update', { kind: 'requirement', id: 'r1', implementedBy: ['total'], validatedBy: ['total'] }),
      /cannot validate itself/,
    );
    await assert.rejects(engine.run('change.record', { path: 'crat.ts', reason: 'Rounds' }), /is no file/);
    assert.equal((await engine.run('task.show', {})).steps, 0);
  });

  it('gives each worktree its own active task, and lets either resume the other', async () => {
    const root = box.gitProject(FILES);
    git(root, 'worktree', 'add', '--quiet', box.path('second'));
    const [main, second] = [await initialized(root), await Engine.open(box.path('second'))];
    const { id } = await main.run('start', { goal: 'First' });
    await second.run('start', { goal: 'Second' });
    assert.deepEqual(
      [(await main.run('briefing', {})).goal, (await second.run('briefing', {})).goal],
      ['First', 'Second'],
    );
    await main.run('end', { summary: 'Half way.' });
    await main.run('resume', {});
    await main.run('end', {});
    assert.match((await second.run('resume', { id })).briefing, /First[^]*Last session: Half way\./);
    assert.equal((await main.run('task.status', {})).task, undefined);
  });

  it('notices files that nobody logged, once', async () => {
    const engine = await indexed(box, FILES);
    await engine.run('start', { goal: 'Sum carts' });
    writeFiles(engine.project.root, { 'told.ts': '1', 'untold.ts': '2' });
    await engine.run('task.log', { text: 'Added one', files: ['told.ts'] });
    const { steps } = await engine.run('task.status', {});
    assert.deepEqual(
      steps.map(({ kind, files }) => [kind, files]),
      [
        ['noticed', ['root:untold.ts']],
        ['action', ['root:told.ts']],
      ],
    );
  });

  it('keeps a step that was logged just before a crash', async () => {
    const engine = await indexed(box, FILES);
    const { id } = await engine.run('start', { goal: 'Sum carts' });
    const record = join((await engine.state()).recordsDir, 'tasks/active', `${id}.json`);
    const before = fs.readFileSync(record);
    await engine.run('task.log', { text: 'One' });
    fs.writeFileSync(record, before);
    fs.appendFileSync((await engine.run('task.show', {})).logFile, '{"number":2,"te');
    await engine.run('task.log', { text: 'Two' });
    assert.deepEqual(
      (await engine.run('task.status', {})).steps.map(({ number, text }) => `${number} ${text}`),
      ['1 One', '2 Two'],
    );
  });

  it('snapshots at each level, compresses at the last, and keeps what must survive', async () => {
    const engine = await indexed(box, {
      ...FILES,
      'ai-context.yaml': 'project: { token_budget: 600, off_limits: [db/**] }',
    });
    const { id } = await engine.run('start', {
      goal: 'Sum carts',
      requirements: ['Sums lines'],
      subtasks: ['Write it'],
    });
    await engine.run('task.update', { kind: 'blocker', text: 'No tax table' });
    await engine.run('task.update', { kind: 'subtask', id: 's1', status: 'done' });
    for (let step = 0; step < 60; step++)
      await engine.run('task.log', {
        text: `Looked into case ${step} of rounding`,
        files: [`src/part${step % 9}/case${step}.ts`],
      });
    const folder = join((await engine.state()).recordsDir, 'tasks/snapshots', id);
    const reasons = [1, 2, 3, 4].map(
      (version) => JSON.parse(fs.readFileSync(join(folder, `${version}.json`), 'utf8')).reason,
    );
    assert.deepEqual(reasons, [
      'subtask s1 done',
      '50% of the budget',
      '70% of the budget',
      '85% of the budget, compressed',
    ]);
    const { text, truncated } = await engine.run('briefing', {});
    for (const kept of ['Sum carts', 'db/**', 'Sums lines', 'No tax table', 'case 59'])
      assert.ok(text.includes(kept), kept);
    assert.equal(truncated, false);
    assert.equal(
      fs
        .readFileSync((await engine.run('task.show', {})).logFile, 'utf8')
        .trim()
        .split('\n').length,
      62,
    );
  });

  it("never exceeds a briefing's budget", async () => {
    const engine = await indexed(box, FILES);
    const text = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 300 }).map((it) => `a${it}`);
    await fc.assert(
      fc.asyncProperty(
        text,
        fc.array(text, { maxLength: 6 }),
        fc.integer({ min: 50, max: 900 }),
        async (goal, requirements, maxTokens) => {
          await engine.run('start', { goal, requirements });
          const { text: briefing } = await engine.run('briefing', { maxTokens });
          assert.ok(briefing.includes('## Goal') && estimateTokens(briefing) <= maxTokens);
        },
      ),
      { seed: 3, numRuns: 30 },
    );
  });

  it('saves answers into the configuration and leaves the rest of it as it was', async () => {
    const values = new Map<string, unknown>([['commands.test', 'make check']]);
    assert.equal(await withProjectFields('', values), 'project:\n  commands:\n    test: make check\n');
    assert.equal(
      await withProjectFields('# ours\r\nproject:\r\n  name: Shop # short\r\nexclude:   [a,b]\r\n', values),
      '# ours\r\nproject:\r\n  name: Shop # short\r\n  commands:\r\n    test: make check\r\nexclude:   [a,b]\r\n',
    );
  });
});
