import assert from 'node:assert/strict';
import { entriesOf, indexed, python } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

const HANDLERS = python(`
        from tornado import web, websocket

        class Loan(web.RequestHandler):
            def get(self, number):
                pass

            @web.authenticated
            def delete(self, number):
                pass

        class Feed(websocket.WebSocketHandler):
            def open(self):
                pass

        rules = [(r"/loans/(\\d+)", Loan), web.url(r"/feed", Feed)]
`);

describe('Tornado', () => {
  const box = useSandbox();

  it('serves the rules that an application is given', async () => {
    const main = 'from tornado.web import Application\nfrom handlers import rules\n\napp = Application(rules)\n';
    assert.deepEqual(await entriesOf(box, { 'handlers.py': HANDLERS, 'main.py': main }), [
      'DELETE /loans/{number} → Loan.delete [web.authenticated]',
      'GET /loans/{number} → Loan.get',
      'WS /feed → Feed.open',
    ]);
  });

  it('leaves the prefix open where no application is seen to take them', async () => {
    const entries = await entriesOf(box, { 'handlers.py': HANDLERS });
    assert.equal(entries[1], 'GET /{?}/loans/{number} → Loan.get (inferred)');
  });
});

describe('a framework that is not read', () => {
  const box = useSandbox();

  it('is a blind spot where only an import tells of it', async () => {
    const engine = await indexed(box, { 'main.py': 'import falcon\n\napp = falcon.App()\n' });
    const { blindSpots } = await engine.run('routes', {});
    assert.deepEqual(
      blindSpots.map(({ name, path }) => [name, path]),
      [['falcon', 'main.py']],
    );
  });

  it("is not the project's own module of that name", async () => {
    const engine = await indexed(box, { 'main.py': 'import falcon\n', 'falcon.py': 'SPEED = 390\n' });
    assert.deepEqual((await engine.run('routes', {})).blindSpots, []);
  });
});
