import assert from 'node:assert/strict';
import { entriesOf, flowsOf, indexed, manifest, python } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('one handler for several methods', () => {
  const box = useSandbox();

  const pagesApi = (body) => ({
    'package.json': manifest('next', '@prisma/client'),
    'schema.prisma': 'model Loan {\n  id Int @id\n}\n',
    'pages/api/loans.ts': `
      import { PrismaClient } from '@prisma/client';

      const prisma = new PrismaClient();
      function requireUser(req) {
        if (!req.headers.authorization) throw new UnauthorizedError();
      }
      const lend = () => prisma.loan.create({ data: {} });

      export default async function loans(req, res) {
        ${body}
      }
    `,
  });
  const SPELLINGS = {
    'if and else': `
      if (req.method === 'GET') {
        res.json(await prisma.loan.findMany());
      } else if (req.method === 'POST') {
        requireUser(req);
        await prisma.loan.create({ data: {} });
      } else res.status(405).end();`,
    'a switch': `
      const { method } = req;
      switch (method) {
        case 'POST': {
          if (!req.headers.authorization) return res.status(401).end();
          requireUser(req);
          await lend();
          break;
        }
        case 'GET':
          return res.json(await prisma.loan.findMany());
        default:
          res.status(405).end();
      }`,
    'early returns': `
      if (req.method === 'GET') return res.json(await prisma.loan.findMany());
      if (req.method !== 'POST') return res.status(405).end();
      requireUser(req);
      await lend();`,
  };
  for (const [name, body] of Object.entries(SPELLINGS))
    it(`gives each method its own guards and writes, with ${name}`, async () =>
      assert.deepEqual(await flowsOf(box, pagesApi(body)), [
        'GET /api/loans',
        'POST /api/loans [requireUser] writes Loan',
      ]));

  it('finds every method that writes, from the table', async () => {
    const engine = await indexed(
      box,
      pagesApi(`
        if (req.method === 'GET') return res.json([]);
        if (req.method === 'POST') return lend();
        if (req.method === 'PUT') return lend();
        res.status(405).end();`),
    );
    const { items } = await engine.run('trace', { target: 'table:Loan', access: 'write' });
    assert.deepEqual(items.map(({ steps }) => steps[0].name).sort(), ['POST /api/loans', 'PUT /api/loans']);
  });

  it('lets a case that is fallen into run for both', async () => {
    const body = `
      switch (req.method) {
        case 'PUT':
          res.setHeader('deprecation', 'true');
        case 'POST':
          return lend();
        default:
          res.status(405).end();
      }`;
    assert.deepEqual(await flowsOf(box, pagesApi(body)), ['POST /api/loans writes Loan', 'PUT /api/loans writes Loan']);
  });

  for (const test of ['request.method == "POST"', 'request.method in ("POST", "PUT")', 'form.validate_on_submit()'])
    it(`leaves a Flask view's writes to POST under ${test}`, async () => {
      const flows = await flowsOf(box, {
        'app.py': python(`
        from flask import Flask, request
        from flask_sqlalchemy import SQLAlchemy

        app = Flask(__name__)
        db = SQLAlchemy(app)

        class Loan(db.Model):
            id = db.Column(db.Integer, primary_key=True)

        @app.route("/loans", methods=["GET", "POST"])
        def loans():
            form = LoanForm()
            if ${test}:
                db.session.add(Loan())
            return "ok"
        `),
      });
      assert.deepEqual(flows, ['GET /loans', 'POST /loans writes loan']);
    });
});

describe('a wrapper that answers 401 in a catch', () => {
  const box = useSandbox();

  const wrapped = (tried) => ({
    'package.json': manifest('next'),
    'app/loans/route.ts': `
      const wrap = (handler) => async (request) => {
        try {
          ${tried}
          return await handler(request);
        } catch (error) {
          if (error.code === 'denied') return Response.json({}, { status: 401 });
          throw error;
        }
      };
      function loans() {}
      export const GET = wrap(loans);
    `,
  });

  it('is no guard where it only reports what the handler threw', async () =>
    assert.deepEqual(await entriesOf(box, wrapped('')), ['GET /loans → loans']));

  it('is one where it checks before it runs the handler', async () =>
    assert.deepEqual(await entriesOf(box, wrapped('jwt.verify(request.headers.get("authorization"));')), [
      'GET /loans → loans [wrap]',
    ]));
});

describe('entries --unguarded', () => {
  const box = useSandbox();

  const files = {
    'package.json': manifest('socket.io', 'bullmq'),
    'server.js': `
      import { Worker } from 'bullmq';
      import { Server } from 'socket.io';

      function remind() {}
      function renew() {}
      new Worker('reminders', remind);
      new Server().on('connection', (socket) => socket.on('renew', renew));
    `,
  };

  it('lists what a stranger can start, and jobs only when asked for', async () => {
    assert.deepEqual(await entriesOf(box, files, { unguarded: true }), ['renew → renew']);
    assert.deepEqual(await entriesOf(box, files, { unguarded: true, kind: 'job' }), ['reminders → remind']);
  });
});
