import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { CorruptIndexError, DocumentStore } from '../../server/src/store/working-index/document-store';
import { encodeHeader } from '../../server/src/store/working-index/journal';
import { failFromWrite, startScript } from '../tools/faults';
import { useSandbox } from '../tools/sandbox';

const IDS = ['a', 'b', 'é', '😀', '', 'a"b'];
const KEYS = ['k', 'k",', '["k",', '\n', 'ü'];
const document = (id: string, value: unknown) => ({ id, json: JSON.stringify(value), keys: ['k'] });
const contents = (reader) => reader && [IDS.map((id) => reader.get(id)), KEYS.map((key) => reader.lookup(key))];
/** Too large for the journal, so its commit compacts. */
const HUGE = { id: 'huge', json: '1'.repeat(1_100_000) };

describe('DocumentStore', () => {
  const box = useSandbox();
  const stores: DocumentStore[] = [];
  const open = (name = 'index') => stores[stores.push(new DocumentStore(box.path(name))) - 1];
  afterEach(() => stores.splice(0).forEach((store) => store.close()));

  it('behaves as a map, and its readers never change', () => {
    const stored = fc
      .tuple(
        fc.constantFrom(...IDS),
        fc.string({ unit: 'binary' }),
        fc.subarray(KEYS),
        fc.integer({ min: 1, max: 65_535 }),
      )
      .map(([id, value, keys, weight]) => ({ id, json: JSON.stringify(value), keys, weights: keys.map(() => weight) }));
    const step = fc.record({
      put: fc.array(stored, { maxLength: 4 }),
      remove: fc.subarray(IDS),
      kind: fc.constantFrom('append', 'append', 'compact', 'replace'),
    });
    let runs = 0;
    const property = fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
      const [writer, follower] = [open(`run${++runs}`), open(`run${runs}`)];
      const model = new Map();
      const seen = steps.map(({ put, remove, kind }) => {
        for (const id of kind === 'replace' ? IDS : remove) model.delete(id);
        for (const entry of put) model.set(entry.id, entry);
        const reader =
          kind === 'replace'
            ? writer.replace(put)
            : writer.commit({ put: kind === 'compact' ? [...put, HUGE] : put, remove });
        const sorted = [...model.keys()].sort((a, b) => (a < b ? -1 : 1)).map((id) => model.get(id));
        const postings = KEYS.map((key) =>
          sorted.filter(({ keys }) => keys.includes(key)).map(({ id, weights }) => ({ id, weight: weights[0] })),
        );
        return {
          readers: [reader, follower.read(), open(`run${runs}`).read()],
          expected: [IDS.map((id) => model.get(id)?.json), postings],
        };
      });
      for (const { readers, expected } of seen)
        for (const reader of readers) assert.deepEqual(contents(reader), expected);
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('finds each of many documents, and keeps the journal short', () => {
    const store = open();
    const ids = Array.from({ length: 1000 }, (_, number) => `file${number}`);
    store.replace(ids.map((id) => ({ ...document(id, id), keys: [id, 'all'] })));
    const versions = new Set(ids.map((_, round) => store.commit({ put: [document('a', round)], remove: [] }).version));
    const reader = open().read();
    assert.equal(versions.size, 1000);
    assert.deepEqual(
      reader.lookup('all').map(({ id }) => id),
      ids.toSorted(),
    );
    assert.ok(ids.every((id) => reader.get(id) === `"${id}"` && reader.lookup(id)[0].id === id));
    assert.equal(reader.get('a'), '999');
    assert.ok(fs.statSync(box.path('index/journal')).size < 15_000);
  });

  it('answers its thousandth lookup in the journal as it did the first', () => {
    const store = open();
    store.replace([document('a', 1), document('b', 1), document('é', 1)]);
    const reader = store.commit({
      put: [{ ...document('a', 2), keys: KEYS, weights: [5, 4, 3, 2, 1] }],
      remove: ['é'],
    });
    const first = contents(reader);
    for (let round = 0; round < 200; round++) assert.deepEqual(contents(reader), first);
  });

  it('gives a state that once was, or none, whatever byte is garbled or cut off', () => {
    const store = open();
    const older = contents(store.replace([document('a', 1), document('b', 1)]));
    const newest = contents(store.commit({ put: [document('a', 2)], remove: ['b'] }));
    for (const name of fs.readdirSync(box.path('index'))) {
      const path = box.path('index', name);
      const sound = fs.readFileSync(path);
      for (let at = 0; at < sound.length; at++) {
        for (const damaged of [
          sound.map((byte, index) => (index === at ? byte ^ 0x10 : byte)),
          sound.subarray(0, at),
        ]) {
          fs.writeFileSync(path, damaged);
          const fresh = open();
          try {
            const found = contents(fresh.read());
            if (found) assert.deepEqual(found, name === 'journal' && damaged.length < sound.length ? older : newest);
          } catch (error) {
            if (!(error instanceof CorruptIndexError)) throw error;
          }
          fresh.close();
        }
      }
      fs.writeFileSync(path, sound);
    }
    assert.ok(store.verify());
  });

  it('applies a commit whole or not at all, at whichever write the disk fails', () => {
    for (const extra of [[], [HUGE]]) {
      for (let step = 1, reached = true; reached; step++) {
        open().replace([document('a', 1), document('b', 1)]);
        const outcome = failFromWrite(step, () =>
          open().commit({ put: [document('a', 2), document('b', 2), ...extra], remove: [] }),
        );
        reached = outcome.reached;
        if (outcome.error) assert.match(outcome.error.message, /disk is full/);
        const reader = open().commit({ put: [document('é', 3)], remove: [] });
        assert.deepEqual(
          ['a', 'b', 'é'].map((id) => reader.get(id)),
          outcome.error ? ['1', '1', '3'] : ['2', '2', '3'],
        );
      }
    }
  });

  it('reads back what it is still writing, of any size', async () => {
    const documents = [document('a', 'é'), HUGE, document('b', 2)];
    await open().replaceGradually(async ({ add, get }) => {
      for (const [at, added] of documents.entries()) {
        add(added);
        const expected = documents.map(({ json }, other) => (other <= at ? json : undefined));
        assert.deepEqual(
          documents.map(({ id }) => get(id)),
          expected,
        );
      }
    });
  });

  it('publishes no snapshot that lost a write, even if its maker went on', async () => {
    const store = open();
    store.replace([document('a', 1)]);
    const replaced = store.replaceGradually(async ({ add }) => {
      assert.ok(failFromWrite(1, () => add(HUGE)).error);
      add(document('a', 2));
    });
    await assert.rejects(replaced, /disk is full/);
    assert.equal(open().read().get('a'), '1');
  });

  it('never shows half a state while writers run and are killed', async () => {
    const dir = box.path('index');
    const store = open();
    store.replace([document('a', 0), document('b', 0)]);
    const writers = [1, 2].map(() =>
      startScript(`const dir = ${JSON.stringify(dir)};
        const store = new (load('store/working-index/document-store').DocumentStore)(dir);
        console.log('started');
        for (;;) await load('platform/lock').withLock(dir, () => {
          const json = String(Number(store.read().get('a')) + 1);
          store.commit({ put: [{ id: 'a', json }, { id: 'pad' + (json % 9), json: '1'.repeat(2e5) }, { id: 'b', json }], remove: [] });
        });`),
    );
    let last = 0;
    try {
      for (const { child, spoke } of writers) {
        await spoke;
        for (const goal = last + 60; last < goal && child.exitCode === null; await sleep(1)) {
          const reader = store.read();
          assert.equal(reader.get('a'), reader.get('b'));
          assert.ok(Number(reader.get('a')) >= last);
          last = Number(reader.get('a'));
        }
        child.kill('SIGKILL');
      }
    } finally {
      for (const { child } of writers) child.kill('SIGKILL');
      await Promise.all(writers.map(({ ended }) => ended));
    }
    assert.ok(last >= 120 && store.verify());
  });

  it('refuses a newer layout, and changes to a state that is gone', () => {
    const store = open();
    store.replace([document('a', 1)]);
    fs.rmSync(box.path('index/journal'));
    assert.throws(() => store.commit({ put: [document('b', 1)], remove: [] }), CorruptIndexError);
    const newer = encodeHeader({ snapshot: '0'.repeat(16), journal: '0'.repeat(16) }, 2);
    fs.writeFileSync(join(box.path('index'), 'journal'), newer);
    assert.throws(() => store.replace([]), /newer format/);
    assert.deepEqual(fs.readFileSync(box.path('index/journal')), newer);
  });
});
