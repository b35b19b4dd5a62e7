import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { askSource } from '../../server/src/retrieval/sources/ask-source';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

describe('asking a source', () => {
  it('keeps nothing of the search afterwards, even if the source left a listener behind', async () => {
    const { signal } = new AbortController();
    const source: any = {
      name: 'careless',
      ask: (search, request) => void request.signal.addEventListener('abort', () => search),
    };
    const searches = [];
    for (let round = 0; round < 20; round++) {
      searches.push(new WeakRef({}));
      await askSource(source, searches.at(-1).deref(), { signal, timeLimitMs: 5000 } as any);
    }
    await nextTurn();
    collectGarbage();
    assert.equal(searches.slice(0, -1).filter((search) => search.deref()).length, 0);
    assert.equal(getEventListeners(signal, 'abort').length, 0);
  });

  it('passes a cancellation on, and ends with it', async () => {
    const cancellation = new AbortController();
    let seen: AbortSignal;
    const source: any = { name: 'slow', ask: (_search, { signal }) => new Promise(() => (seen = signal)) };
    const asked = askSource(source, {} as any, { signal: cancellation.signal, timeLimitMs: 5000 } as any);
    cancellation.abort(new Error('Enough.'));
    await assert.rejects(asked, /Enough/);
    assert.ok(seen.aborted);
  });
});
