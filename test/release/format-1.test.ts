import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { useSandbox } from '../tools/sandbox';

// Written by the first release, and never to be edited: every later release must open it whole.
const FIXTURE = join(__dirname, '../fixtures/format-1');

describe('state of format 1', function () {
  const box = useSandbox();
  const stored = (path) => join(box.stateHome, 'projects/shop-1080bb2e', path);

  beforeEach(() => {
    fs.cpSync(join(FIXTURE, 'project'), box.path('shop'), { recursive: true });
    fs.cpSync(join(FIXTURE, 'state'), box.stateHome, { recursive: true });
    for (const file of [join(box.stateHome, 'projects.json'), stored('identity.json'), stored('config.yaml')]) {
      const placed = (_, path) => JSON.stringify(box.path(path)).slice(1, -1);
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/\{\{folder\}\}([^"\n]*)/g, placed));
    }
  });

  async function ask(name, input = {}): Promise<any> {
    const engine = await Engine.open(box.path('shop'));
    return engine.run(name, input).finally(() => engine.close());
  }

  it('keeps every claim active, whatever its kind of evidence', async () => {
    const claims = (await ask('knowledge.list')).items.filter(({ origin }) => origin === 'person');
    assert.deepEqual(
      claims.map(({ status }) => status),
      Array(7).fill('ACTIVE'),
    );
  });

  it('still notices a change to the evidence of an old claim', async () => {
    fs.rmSync(box.path('shop/src/tax.py'));
    const stale = (await ask('knowledge.list')).items.filter(({ status }) => status === 'STALE');
    assert.deepEqual(
      stale.map(({ evidence }) => evidence[0].path),
      ['src/tax.py', 'src/tax.py'],
    );
  });

  it('keeps decisions, tasks, the change log and memory', async () => {
    assert.deepEqual(
      (await ask('decision.list')).items.map(({ title }) => title),
      ['Cents'],
    );
    const task = JSON.stringify(await ask('task.show', { id: 'task-37445698' }));
    for (const part of [/Price delivery/, /"r1"/, /"s1"/, /\/src/]) assert.match(task, part);
    assert.match(JSON.stringify(await ask('why', { target: 'src/orders.ts' })), /Free delivery/);
    assert.deepEqual(
      (await ask('memory.search', { text: 'free delivery' })).items.map(({ id }) => id),
      ['1058f5b41337'],
    );
  });

  it('refuses state of a newer format, and leaves it alone', async () => {
    const registry = join(box.stateHome, 'projects.json');
    const newer = fs.readFileSync(registry, 'utf8').replace('"formatVersion": 1', '"formatVersion": 2');
    fs.writeFileSync(registry, newer);
    await assert.rejects(ask('knowledge.list'), /newer/);
    assert.equal(fs.readFileSync(registry, 'utf8'), newer);
  });
});
