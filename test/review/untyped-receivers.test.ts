import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe("a method that leaves the type of a library's object", () => {
  const box = useSandbox();

  it('is not missed by calls on objects of no known type, as that of a class is', async () => {
    const { findings } = await reviewable(box, {
      'models.ts': 'export interface Model {\n  findOne(): unknown;\n}\nexport class Desk {\n  ringBell() {}\n}\n',
      'use.js': 'export const use = (it) => [it.findOne(), it.ringBell()];',
    });
    assert.deepEqual(await findings({ 'models.ts': ['findOne(): unknown;', ''] }), []);
    assert.deepEqual(await findings({ 'models.ts': ['ringBell() {}', ''] }), [
      'warning broken-reference ringBell @ use.js',
    ]);
  });
});
