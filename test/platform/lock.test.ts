import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspectLock, withLock } from '../../server/src/platform/lock';
import { startScript } from '../tools/faults';
import { useSandbox, writeFiles } from '../tools/sandbox';

describe('withLock', () => {
  const box = useSandbox();

  it('serializes callers, lets a holder re-enter, and survives a failure', async () => {
    const events: string[] = [];
    const turn = (name: string) =>
      withLock(box.root, async () => {
        events.push(`${name} in`);
        await sleep(5);
        await withLock(box.root, () => events.push(`${name} out`));
        if (name === 'a') throw new Error('failed');
      });
    await Promise.allSettled([turn('a'), turn('b')]);
    assert.deepEqual(events, ['a in', 'a out', 'b in', 'b out']);
    assert.ok(!fs.existsSync(box.path('.lock')));
  });

  it('takes the lock anew for work that outlives its holder', async () => {
    let later = Promise.resolve({});
    await withLock(box.root, () => void (later = sleep(5).then(() => withLock(box.root, () => inspectLock(box.root)))));
    assert.deepEqual(await later, { state: 'held', pid: process.pid });
  });

  it("waits for a live holder, however old, and reclaims a dead one's lock", async () => {
    const holder = startScript(`await load('platform/lock').withLock(${JSON.stringify(box.root)}, async () => {
      console.log('held');
      await new Promise((done) => setTimeout(done, 20000));
    });`);
    await holder.spoke;
    fs.utimesSync(
      box.path('.lock', fs.readdirSync(box.path('.lock'))[0]),
      new Date(Date.now() - 360_000),
      new Date(Date.now() - 360_000),
    );
    await assert.rejects(
      withLock(box.root, () => 1, { timeoutMs: 50 }),
      { code: 'locked' },
    );
    await assert.rejects(
      withLock(box.root, () => 1, { signal: AbortSignal.timeout(20) }),
      { code: 'cancelled' },
    );
    holder.child.kill('SIGKILL');
    await holder.ended;
    assert.deepEqual(inspectLock(box.root), { state: 'abandoned' });
    assert.equal(await withLock(box.root, () => 1), 1);
  });

  it('reclaims a garbled lock', async () => {
    for (const path of ['.lock', '.lock/garbage']) {
      writeFiles(box.root, { [path]: '???' });
      assert.equal(await withLock(box.root, () => 1), 1);
    }
  });

  it('loses no update among processes', async () => {
    const counter = JSON.stringify(box.path('counter'));
    writeFiles(box.root, { counter: '0' });
    const script = `for (let round = 0; round < 40; round++) await load('platform/lock').withLock(${JSON.stringify(box.root)}, async () => {
      const seen = Number(fs.readFileSync(${counter}, 'utf8'));
      await new Promise((done) => setTimeout(done, 1));
      fs.writeFileSync(${counter}, String(seen + 1));
    });`;
    assert.deepEqual(await Promise.all([1, 2, 3].map(() => startScript(script).ended)), [0, 0, 0]);
    assert.equal(fs.readFileSync(box.path('counter'), 'utf8'), '120');
  });
});
