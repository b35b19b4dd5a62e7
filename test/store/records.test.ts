import assert from 'node:assert/strict';
import fs from 'node:fs';
import { appendHistory } from '../../server/src/store/history';
import * as z from 'zod';
import { RecordStore } from '../../server/src/store/records';
import { failFromWrite } from '../tools/faults';
import { useSandbox, writeFiles } from '../tools/sandbox';

describe('records', () => {
  const box = useSandbox();
  const open = (name = 'tasks') =>
    new RecordStore<any>({
      dir: box.path(name),
      folders: ['active', 'completed'],
      schema: z.object({ title: z.string() }),
    });

  it('neither loses nor doubles a record, at whichever write the disk fails', () => {
    for (let step = 1, reached = true; reached; step++) {
      const store = open(`run${step}`);
      store.put({ id: 'a', title: 'old' });
      const outcome = failFromWrite(step, () => store.put({ id: 'a', title: 'new' }, 'completed'));
      reached = outcome.reached;
      const { records, problems } = store.list();
      assert.deepEqual([records.length, problems], [1, []]);
      if (outcome.error) assert.match(outcome.error.message, /disk is full/);
      else assert.deepEqual([records[0].record, records[0].folder], [{ id: 'a', title: 'new' }, 'completed']);
    }
  });

  it('reports files that it cannot read, and leaves them alone', () => {
    writeFiles(box.path('tasks/active'), {
      'cut.json': '{"id":',
      'newer.json': '{"formatVersion":2,"id":"newer","title":""}',
      'odd.json': '{"id":"odd"}',
      'saved.json': Buffer.from('\ufeff{"id":"saved",\r\n"title":""}', 'utf16le'),
    });
    const { records, problems } = open().list();
    assert.deepEqual([records.map(({ record }) => record.id), problems.length], [['saved'], 3]);
    assert.throws(() => open().put({ id: 'newer', title: '' }), /newer format/);
    assert.throws(() => open().put({ id: '../away', title: '' }), { code: 'usage' });
  });

  it('starts a new history line after one that was cut off', () => {
    const state = { projectId: 'shop', stateDir: box.root, recordsDir: box.root, isMainCheckout: true };
    failFromWrite(2, () => appendHistory(state, { event: 'lost' }));
    appendHistory(state, { event: 'kept' });
    const lines = fs
      .readFileSync(box.path('history', fs.readdirSync(box.path('history')).at(-1)), 'utf8')
      .trim()
      .split('\n');
    assert.equal(JSON.parse(lines.at(-1)).event, 'kept');
  });
});
