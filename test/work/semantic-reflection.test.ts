import assert from 'node:assert/strict';
import { judgeReflection } from '../../server/src/work/semantic-reflection';

describe('a reflection by a provider', () => {
  it('reports a failure, but passes a cancellation on', async () => {
    const items = [{ id: 'goal-met', question: 'Is it met?', answer: null, reason: '', details: [] }];
    const report = { root: '', ok: true, items, changes: [] };
    const provider = { name: 'mock', reflect: () => Promise.reject(new Error('Stopped.')) };
    assert.match((await judgeReflection(report, provider, '')).problem!, /mock gave no answers/);
    await assert.rejects(judgeReflection(report, provider, '', AbortSignal.abort()), { name: 'AbortError' });
  });
});
