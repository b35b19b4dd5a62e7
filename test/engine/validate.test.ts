import assert from 'node:assert/strict';
import * as z from 'zod';
import { validate } from '../../server/src/engine/operation';

describe('validate', () => {
  it('says in plain words that a text is empty', () => {
    const schema = z.object({ task: z.string().min(1), limit: z.int().min(1) });
    assert.throws(() => validate('query', schema, { task: '', limit: 0 }), /task: it is empty; limit: Too small/);
  });
});
