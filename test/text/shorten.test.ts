import assert from 'node:assert/strict';
import { shorten } from '../../server/src/text/shorten';

describe('shorten', () => {
  it('cuts only what is too long, and never within a character', () => {
    assert.deepEqual(
      ['abcd', 'abcde', 'ab🙂e'].map((text) => shorten(text, 4)),
      ['abcd', 'abc…', 'ab…'],
    );
  });
});
