import assert from 'node:assert/strict';
import fc from 'fast-check';
import { TermCounter } from '../../server/src/text/term-counter';
import { termsOf, tokensOf } from '../../server/src/text/words';

function counted(counter: TermCounter, text: string) {
  const [tokens, counts] = [counter.add(text), new Map()];
  counter.drain((term, count) => counts.set(counter.terms[term], count));
  return { tokens, counts };
}

function expected(text: string) {
  const counts = new Map();
  for (const term of termsOf(text)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return { tokens: tokensOf(text).length, counts };
}

describe('counting terms', () => {
  it('agrees with the terms of any text, whatever it has counted before', () => {
    const counter = new TermCounter();
    const piece = fc.oneof(
      fc.constantFrom('webHook', 'retries', 'the', '_', ' ', '.', 'é', '請求書', '😀'),
      fc.string({ unit: 'binary' }),
    );
    const text = fc.array(piece, { maxLength: 30 }).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(text, (it) => assert.deepEqual(counted(counter, it), expected(it))),
      { seed: 3, numRuns: 300 },
    );
  });

  it('keeps many similar tokens apart', () => {
    const counter = new TermCounter();
    const text = Array.from({ length: 50_000 }, (_, number) => `item${number}`).join(' ');
    for (const _ of [1, 2]) assert.deepEqual(counted(counter, text), expected(text));
  });
});
