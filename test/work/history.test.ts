import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { openProject, runReflection, runSemanticReflection } from '../../server/src/engine/library';
import { initialized } from '../tools/indexed';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';

const cart = (name: string, body: string) =>
  `export function ${name}(lines) {\n  const sum = lines.reduce((a, b) => a + b);\n  return ${body};\n}\n\nexport function other() {\n  return 'untouched by all of this';\n}\n`;

describe('why', () => {
  const box = useSandbox();

  it('ties a reason to the symbols that changed, scrubs it, and follows renames', async () => {
    const root = box.gitProject({ 'cart.ts': cart('total', 'sum') });
    const engine = await initialized(root);
    writeFiles(root, { 'cart.ts': cart('total', 'Math.round(sum)') });
    const record = await engine.run('change.record', {
      path: 'cart.ts',
      reason: 'Whole cents; tried with password="c0rrect-h0rse"',
    });
    assert.deepEqual([record.action, record.symbols], ['modify', ['total']]);
    commitAll(root, 'Round');
    git(root, 'mv', 'cart.ts', 'basket.ts');
    commitAll(root, 'Move');
    writeFiles(root, { 'basket.ts': cart('sumUp', 'Math.round(sum)') });
    commitAll(root, 'Rename');
    writeFiles(root, { 'basket.ts': `// moved down\n${cart('sumUp', 'Math.floor(sum)')}` });

    const { reasons, commits } = await engine.run('why', { target: 'sumUp' });
    assert.deepEqual(
      reasons.map(({ reason }) => reason),
      ['Whole cents; tried with password="[redacted]"'],
    );
    assert.deepEqual(
      commits.map(({ subject }) => subject),
      ['Rename', 'Round', 'Start shop'],
    );
    assert.deepEqual((await engine.run('why', { target: 'other' })).reasons, []);
    assert.equal((await engine.run('why', { target: 'basket.ts' })).reasons.length, 1);
  });

  it('keeps the reason for a deletion', async () => {
    const engine = await initialized(box.gitProject({ 'old.ts': 'export const a = 1;' }));
    fs.rmSync(join(engine.project.root, 'old.ts'));
    await engine.run('change.record', { path: 'old.ts', reason: 'Unused' });
    assert.deepEqual(
      (await engine.run('why', { target: 'old.ts' })).reasons.map(({ action }) => action),
      ['delete'],
    );
  });
});

describe('reflection', () => {
  const box = useSandbox();
  const server = (path: string) => `require('express')().get('${path}', () => {});`;

  async function carelessWork() {
    const root = box.gitProject({
      'cart.ts': cart('total', 'sum'),
      'cart.test.ts': "import { total } from './cart';\ntotal([]);",
      'server.js': server('/carts'),
      'web.js': "fetch('/carts');",
    });
    const engine = await initialized(root);
    await engine.run('knowledge.add', { claim: 'Totals have no tax.', evidence: ['total'] });
    await engine.run('start', { goal: 'Add tax', requirements: ['Taxes'] });
    await engine.run('scope.declare', { targets: ['cart.ts'] });
    git(root, 'checkout', '--quiet', '-b', 'elsewhere');
    writeFiles(root, {
      'cart.ts': cart('total', 'sum * rate').replace('lines)', 'lines, rate)'),
      'server.js': server('/baskets'),
      'copy.ts': "export function another() {\n  return 'untouched by all of this';\n}",
    });
    return openProject(root);
  }

  it('answers by machine what can be, and leaves the rest null', async () => {
    const { items, ok } = await runReflection(await carelessWork());
    const byId = Object.fromEntries(items.map((item) => [item.id, item]));
    assert.deepEqual(
      items.filter(({ answer }) => answer === false).map(({ id }) => id),
      [
        'requirements-met',
        'right-branch',
        'tree-clean',
        'scope-kept',
        'callers-updated',
        'no-duplicates',
        'knowledge-fresh',
      ],
    );
    assert.deepEqual(byId['callers-updated'].details, [
      'web.js:1 GET /carts is now GET /baskets, but 1 call still asks for it.',
      'cart.test.ts:2 total now takes (lines, rate), and a call lacks rate.',
    ]);
    assert.deepEqual([byId['tests-exist'].details, byId['goal-met'].answer, ok], [['cart.test.ts'], null, false]);
  });

  it('lets a provider fill only the open answers, and contradict what was known', async () => {
    const project = await carelessWork();
    const learned = [{ claim: 'Totals include tax.', category: 'business' as const, evidence: ['total'] }];
    const reflect = async () => [
      { id: 'goal-met', answer: true, reason: 'It does.', learned },
      { id: 'tree-clean', answer: true, reason: 'Trust me.' },
    ];
    const { items } = await runSemanticReflection(await runReflection(project), { name: 'stand-in', reflect }, {});
    assert.deepEqual(
      items.filter(({ id }) => /goal-met|tree-clean/.test(id)).map(({ answer }) => answer),
      [false, true],
    );
    const old = (await project.knowledgeList()).items.find(({ claim }) => claim === 'Totals have no tax.');
    assert.equal(old?.contradictedBy?.length, 1);
  });
});
