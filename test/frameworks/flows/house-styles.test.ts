import assert from 'node:assert/strict';
import { entriesOf, flowsOf, manifest, python } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

const LOANS = { 'schema.sql': 'CREATE TABLE loans (id TEXT);' };

describe("flows in an application's own style", () => {
  const box = useSandbox();

  it('guesses the routes of controllers under decorators that are not read', async () => {
    const entries = await entriesOf(box, {
      'package.json': manifest('express'),
      'loans.ts': `
        import { Authorized, Get, Post, RestController } from './decorators';

        @RestController('/loans')
        export class Loans {
          @Get()
          list() {}

          @Post('/:id/renew')
          @Authorized('clerk')
          renew() {}
        }
      `,
    });
    assert.deepEqual(entries, [
      'GET /{?}/loans → Loans.list (inferred)',
      'POST /{?}/loans/{id}/renew → Loans.renew [Authorized] (inferred)',
    ]);
  });

  it('reaches the handler of a factory whose result is taken apart', async () => {
    const flows = await flowsOf(box, {
      ...LOANS,
      'package.json': manifest('@remix-run/react', 'pg'),
      'app/api.ts': `
        export function apiRoute(options, handler) {
          async function action({ params }) {
            return handler(params);
          }
          return { action };
        }
      `,
      'app/routes/loans.ts': `
        import { Pool } from 'pg';
        import { apiRoute } from '../api';

        const { action } = apiRoute({}, async () => new Pool().query('DELETE FROM loans'));
        export { action };
      `,
    });
    assert.deepEqual(flows, ['POST /loans writes loans']);
  });

  it('links each URL that a form, a provided function or a socket may have', async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('express', 'react', 'ws'),
      'app.js': `
        const app = require('express')();
        for (const path of ['/join', '/leave', '/holds', '/loans']) app.post(path, (req, res) => res.end());
        new (require('ws').WebSocketServer)({ path: '/live/desk' }).on('connection', () => {});
      `,
      'form.jsx': 'export const Door = ({ isIn }) => <form method="post" action={isIn ? "/leave" : "/join"} />;',
      'lend.jsx': `
        import { createContext, useContext } from 'react';

        const Sender = createContext((path) => fetch(path, { method: 'POST' }));

        export function useLend(isOut) {
          const send = useContext(Sender);
          return () => send(isOut ? '/holds' : '/loans');
        }
      `,
      'live.js': 'export const listen = (host, base) => new WebSocket(`wss://${host}${base}live/desk`);',
    });
    assert.deepEqual(flows, [
      'POST /holds ← lend.jsx',
      'POST /join ← form.jsx',
      'POST /leave ← form.jsx',
      'POST /loans ← lend.jsx',
      'WS /live/desk ← live.js',
    ]);
  });

  it('leaves a route for any method open if one of its branches checks nothing', async () => {
    const handler = (post) => `
      export default function members(req, res) {
        if (req.method === 'GET') {
          if (!req.user) return res.status(401).end();
        } ${post}
      }
    `;
    const entries = await entriesOf(box, {
      'package.json': manifest('next'),
      'pages/api/members.ts': handler("else if (req.method === 'POST') res.json(enrol(req.body));"),
      'pages/api/staff.ts': handler('else res.end();'),
    });
    assert.deepEqual(entries, ['ANY /api/members → members', 'ANY /api/staff → members [own check]']);
  });

  it("leaves a request in its client's class, which is only given the base elsewhere", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('hono'),
      'server.ts': `
        import { Hono } from 'hono';

        export const app = new Hono().post('/api/desk/loans', (c) => c.json({}));
      `,
      'client.ts': `
        import { hc } from 'hono/client';

        export class DeskClient {
          constructor({ baseUrl }) {
            this.client = hc(baseUrl);
          }

          loans = { add: () => this.client['loans'].$post() };
        }
      `,
      'main.ts': `
        import { DeskClient } from './client';

        export const desk = new DeskClient({ baseUrl: \`\${origin()}/api/desk\` });
      `,
    });
    assert.deepEqual(flows, ['POST /api/desk/loans ← client.ts']);
  });

  it('follows the options of a generated client through its interceptors', async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('express', 'axios'),
      'app.js': "require('express')().put('/loans/:id', (req, res) => res.end());",
      'request.ts': `
        import axios from 'axios';

        export async function request(config, { method, url }) {
          let options = { method, url: config.BASE + url };
          for (const intercept of config.interceptors) options = await intercept(options);
          return axios.request(options);
        }
      `,
      'sdk.ts': `
        import { request } from './request';

        export const renew = (config) => request(config, { method: 'PUT', url: '/loans/{id}' });
      `,
    });
    assert.deepEqual(flows, ['PUT /loans/{id} ← sdk.ts']);
  });

  it("goes through a Worker's queue", async () => {
    const flows = await flowsOf(box, {
      ...LOANS,
      'package.json': manifest('hono', 'wrangler'),
      'worker.ts': `
        import { Hono } from 'hono';

        const app = new Hono();
        app.post('/returns', (c) => c.env.RETURNS.send({ id: 1 }));

        export default {
          fetch: app.fetch,
          async queue(batch, env) {
            await env.DB.prepare('DELETE FROM loans').run();
          },
        };
      `,
    });
    assert.deepEqual(flows, ['POST /returns writes loans', 'queue writes loans ← worker.ts']);
  });

  it('writes a row by a key of its JSON column', async () => {
    const flows = await flowsOf(box, {
      'requirements.txt': 'flask\nflask-sqlalchemy\n',
      'app.py': python(`
        from flask import Flask
        from flask_sqlalchemy import SQLAlchemy

        app = Flask(__name__)
        db = SQLAlchemy(app)

        class Loan(db.Model):
            id = db.Column(db.Integer, primary_key=True)
            options = db.Column(db.JSON)

        @app.post("/mute")
        def mute():
            loan = Loan.query.first()
            loan.options["muted"] = True
            db.session.commit()
      `),
    });
    assert.deepEqual(flows, ['POST /mute writes loan']);
  });
});
