import assert from 'node:assert/strict';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a function that is passed on', () => {
  const box = useSandbox();

  it('has a user, whether it is bound, a fallback or a default', async () => {
    const ask = await questionsAbout(box, {
      'kiln.ts': `
        export class Kiln {
          light() {}
          cool() {}
          vent() {}
          get heat() {
            return 1;
          }
          start(timer, given, after = this.vent) {
            timer({ light: this.light.bind(this) });
            timer(given ?? this.cool);
            const { heat } = this;
          }
          constructor() {
            this.cool = this.cool.bind(this);
          }
        }
      `,
      'wheel.py': `
        class Wheel:
            def spin(self): ...
            def brake(self): ...
            def start(self, timer, given):
                timer(self.spin if given else None)
                timer(given or self.brake)
      `,
    });
    const users = {};
    for (const name of ['vent', 'light', 'cool', 'heat', 'spin', 'brake'])
      users[name] = (await ask.callers(name)).join();
    assert.deepEqual(users, {
      vent: 'kiln.ts:8',
      light: 'kiln.ts:9',
      cool: 'kiln.ts:10',
      heat: 'kiln.ts:11',
      spin: 'wheel.py:5',
      brake: 'wheel.py:6',
    });
  });

  it('is a blind spot where only a library can call it', async () => {
    const { engine } = await questionsAbout(box, {
      'model.ts': `
        export const hooks = { afterSave() {} };
        export function generateMetadata() {}
        export function forgotten() {}
      `,
      'hooks.py': `
        from functools import cache
        from cms import hooks

        @hooks.register("menu")
        def add_menu(): ...

        @cache
        def neglected(): ...

        class Lid:
            def __exit__(self): ...
      `,
    });
    const isComplete = {};
    for (const target of ['afterSave', 'generateMetadata', 'add_menu', '__exit__', 'forgotten', 'neglected'])
      isComplete[target] = (await engine.run('callers', { target })).complete;
    assert.deepEqual(
      Object.keys(isComplete).filter((target) => isComplete[target]),
      ['forgotten', 'neglected'],
    );
  });
});
