import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a name that a change writes and nothing declares', () => {
  const box = useSandbox();

  it('is found in scripts', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest(),
      'glazes.js': `
        export function mix() {}
        export function stirWell() {}

        export class Batch {
          weigh() {}
        }
      `,
      'kilns.js': 'exports.fire = function () {};',
      'studio.js': `
        import * as glazes from './glazes.js';
        import { Batch } from './glazes.js';

        const kilns = require('./kilns');

        export function work() {
          glazes.mix();
          kilns.fire();
          new Batch().weigh();
          glazes.misspelledLongAgo();
        }
      `,
    });
    const edited = (...edit) => findings({ 'studio.js': edit });
    assert.deepEqual(await edited('glazes.mix', 'glazes.blend'), ['error broken-reference blend @ studio.js']);
    assert.deepEqual(await edited('{ Batch }', '{ Batch, sieve }'), ['error broken-reference sieve @ studio.js']);
    assert.deepEqual(await edited('kilns.fire', 'kilns.heat'), ['warning broken-reference heat @ studio.js']);
    assert.deepEqual(await edited('.weigh', '.measure'), ['warning broken-reference measure @ studio.js']);
    assert.deepEqual(await edited("'./kilns'", "'./ovens'"), ['warning broken-reference ./ovens @ studio.js']);
    assert.deepEqual(await edited('glazes.mix', 'stirWell'), ['warning broken-reference stirWell @ studio.js']);
    assert.deepEqual(await edited('kilns.fire();', "import('./glazes.js').then(() => gtag('fired'));"), []);
    assert.deepEqual(await edited('const kilns', "import './routes.gen';\nconst kilns"), []);
  });

  it('is found in Python, but for what a mixin expects of its heirs', async () => {
    const { findings } = await reviewable(box, {
      'studio/__init__.py': '',
      'studio/glazes.py': `
        def mix():
            pass


        class Labelled:
            def label(self):
                return ""


        class Batch(Labelled):
            def weigh(self):
                return self.label()
      `,
      'studio/work.py': `
        from .glazes import mix


        def work():
            mix()
      `,
    });
    assert.deepEqual(await findings({ 'studio/work.py': ['import mix', 'import mix, sieve'] }), [
      'error broken-reference sieve @ studio/work.py',
    ]);
    assert.deepEqual(await findings({ 'studio/work.py': ['from .glazes', 'from . import _version\nfrom .glazes'] }), [
      'warning broken-reference _version @ studio/work.py',
    ]);
    assert.deepEqual(await findings({ 'studio/work.py': ['mix()', 'blend(abs(1), repr(2))'] }), [
      'warning broken-reference blend @ studio/work.py',
    ]);
    assert.deepEqual(await findings({ 'studio/glazes.py': ['self.label()', 'self.caption()'] }), [
      'warning broken-reference caption @ studio/glazes.py',
    ]);
    assert.deepEqual(await findings({ 'studio/glazes.py': ['return ""', 'return self.caption()'] }), []);
  });

  it('is not an abstract class that a parameter only stands for', async () => {
    const { findings } = await reviewable(box, { 'readme.txt': 'Kilns' });
    const kilns = `
      from abc import ABC, abstractmethod


      class Kiln(ABC):
          @abstractmethod
          def fire(self): ...


      def build(kind: type[Kiln]):
          return kind()
    `;
    assert.deepEqual(await findings({ 'kilns.py': kilns }), []);
  });
});
