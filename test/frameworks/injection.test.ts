import assert from 'node:assert/strict';
import { applyEdits } from '../review/reviewing';
import { indexed, manifest, python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('an object that reaches its user without an import', () => {
  const box = useSandbox();

  const DESK = `
    export function createDesk() {
      const desk = {
        lend(book) {},
      };
      return desk;
    }
  `;
  const callersOf = async (engine, target) => {
    const { items } = await engine.run('callers', { target });
    return items.map(({ path, certainty }) => `${path} ${certainty}`);
  };
  const callersIn = async (files, target = 'lend') => callersOf(await indexed(box, files), target);

  it('is followed into a parameter, and on into a constructor', async () => {
    const engine = await indexed(box, {
      'desk.js': DESK,
      'counter.js': `
        export class Counter {
          constructor({ desk }) {
            this.desk = desk;
          }
          serve(book) {
            this.desk.lend(book);
          }
        }
      `,
      'open.js': `
        import { Counter } from './counter';
        export const open = (parts) => new Counter(parts);
      `,
      'main.js': `
        import { createDesk } from './desk';
        import { open } from './open';
        open({ desk: createDesk() });
      `,
    });
    assert.deepEqual(await callersOf(engine, 'lend'), ['counter.js inferred']);
    applyEdits(engine.project.root, { 'open.js': 'export const open = (parts) => null;\n' });
    assert.deepEqual(await callersOf(engine, 'lend'), []);
  });

  it('is followed into a Python parameter', async () => {
    const callers = await callersIn({
      'counter.py': 'def serve(desk, book):\n    desk.lend(book)\n',
      'main.py': python(`
        from counter import serve

        class Desk:
            def lend(self, book):
                pass

        serve(Desk(), "Emma")
      `),
    });
    assert.deepEqual(callers, ['counter.py inferred']);
  });

  const CONTEXTS = [
    ['req.desk = desk', 'req.desk.lend()'],
    ['res.locals.desk = desk', 'const { desk } = res.locals; desk.lend()'],
    ["app.set('desk', desk)", "req.app.get('desk').lend()"],
  ];
  for (const [put, take] of CONTEXTS) {
    it(`is found through ${put}`, async () => {
      const callers = await callersIn({
        'package.json': manifest('express'),
        'desk.js': DESK,
        'setup.js': `
          import { createDesk } from './desk';
          const desk = createDesk();
          export function setUp(app, req, res) { ${put}; }
        `,
        'loans.js': `export function post(req, res) { ${take}; }`,
        'other.js': 'export function post(req) { req.bank.lend(); }',
      });
      assert.deepEqual(callers, ['loans.js inferred']);
    });
  }

  it('is found behind a proxy of Werkzeug', async () => {
    const callers = await callersIn({
      'main.py': python(`
        from werkzeug.local import LocalProxy

        class Desk:
            def lend(self):
                pass

        desk = LocalProxy(lambda: Desk())
        desk.lend()
      `),
    });
    assert.deepEqual(callers, ['main.py static']);
  });

  it("is found on an application's state in Python", async () => {
    const callers = await callersIn({
      'loans.py': 'def post(request):\n    request.app.state.desk.lend()\n',
      'main.py': python(`
        class Desk:
            def lend(self):
                pass

        def start(app):
            app.state.desk = Desk()
      `),
    });
    assert.deepEqual(callers, ['loans.py inferred']);
  });
});
