import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { useSandbox } from '../tools/sandbox';

/** Each fixture was written by the first release, and is never to be edited: every later release must open it whole. */
function useStoredState(fixture: string, projectId: string) {
  const box = useSandbox();
  const source = join(__dirname, '../fixtures', fixture);
  const root = () => box.path(projectId.split('-')[0]);
  const stored = (path) => join(box.stateHome, 'projects', projectId, path);

  beforeEach(() => {
    fs.cpSync(join(source, 'project'), root(), { recursive: true });
    fs.cpSync(join(source, 'state'), box.stateHome, { recursive: true });
    for (const file of [join(box.stateHome, 'projects.json'), stored('identity.json'), stored('config.yaml')]) {
      const placed = (_, path) => JSON.stringify(box.path(path)).slice(1, -1);
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/\{\{folder\}\}([^"\n]*)/g, placed));
    }
  });

  async function ask(name, input = {}): Promise<any> {
    const engine = await Engine.open(root());
    return engine.run(name, input).finally(() => engine.close());
  }

  return { box, ask };
}

describe('state of format 1', () => {
  const { box, ask } = useStoredState('format-1', 'shop-1080bb2e');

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

describe('evidence of format 1 on Go and Java, which it read as text', () => {
  const { box, ask } = useStoredState('format-1-text-evidence', 'fleet-280daae6');

  async function claims(status: string) {
    const { items } = await ask('knowledge.list');
    return items
      .filter((it) => it.origin === 'person' && it.status === status)
      .map(({ claim }) => claim)
      .sort();
  }

  function edit(path: string, from: string, to: string) {
    const file = box.path('fleet', path);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
  }

  it('stays active', async () => {
    assert.equal((await claims('ACTIVE')).length, 5);
  });

  it('goes stale when its lines change', async () => {
    edit('src/Depot.java', 'trucks < bays', 'trucks <= bays');
    assert.deepEqual(await claims('STALE'), [
      'A depot has four bays.',
      'A full depot has no room.',
      'Room is asked per fleet.',
    ]);
  });

  it('follows lines that only moved', async () => {
    edit('src/truck.go', 'load int', 'load int\n\taxles int');
    assert.deepEqual(await claims('STALE'), ['A truck carries one load.']);
  });
});
