import assert from 'node:assert/strict';
import { isTimeout, retriedIfPaused, timeoutError } from '../../server/src/platform/time-limit';

const LIMIT_MS = 100;

describe('work that overran its time', () => {
  it('is tried again if it had no use of the processor, but not for ever', () => {
    let attempts = 0;
    const paused = (times: number) => () => {
      if (++attempts <= times) throw timeoutError();
      return 'done';
    };
    assert.equal(retriedIfPaused(60_000, paused(2)), 'done');
    assert.throws(() => retriedIfPaused(60_000, paused(Infinity)), isTimeout);
  });

  it('is given up if it was busy', () => {
    let attempts = 0;
    const busy = () => {
      attempts++;
      for (const start = process.cpuUsage(); process.cpuUsage(start).user < LIMIT_MS * 1000;);
      throw timeoutError();
    };
    assert.throws(() => retriedIfPaused(LIMIT_MS, busy), isTimeout);
    assert.equal(attempts, 1);
  });
});
