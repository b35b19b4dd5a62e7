import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FLASK = {
  'requirements.txt': 'flask\nflask-sqlalchemy\nflask-login',
  'app.py': `
    from flask import Blueprint, Flask, url_for
    from flask_login import UserMixin, current_user, login_required
    from flask_sqlalchemy import SQLAlchemy

    db = SQLAlchemy()
    garden = Blueprint("garden", __name__)

    class Gardener(UserMixin, db.Model):
        id = db.Column(db.Integer, primary_key=True)
        hat = db.Column(db.String)
        seen = db.Column(db.String)

    @garden.route("/motto")
    @login_required
    def motto():
        current_user.seen = "today"
        return {"text": "Dig"}

    def home():
        return url_for("garden.motto")

    Flask(__name__).register_blueprint(garden)
  `,
  'templates/home.html': `
    <p>{{ gardener.hat }}</p>
    <script>
      fetch('/motto').then((reply) => reply.json()).then((motto) => show(motto.text));
    </script>
  `,
};

const NODE = {
  'package.json': manifest(
    '@react-router/dev',
    '@react-router/fs-routes',
    '@trpc/server',
    '@trpc/react-query',
    'express',
    'drizzle-orm',
    'axios',
  ),
  'app/routes.ts': "import { flatRoutes } from '@react-router/fs-routes';\nexport default flatRoutes();",
  'app/routes/beds.tsx': `
    import { useLoaderData } from 'react-router';

    export const loader = () => ({ total: 1 });
    export default function Beds() {
      return <b>{useLoaderData().total}</b>;
    }
  `,
  'api/db.ts': `
    import { drizzle } from 'drizzle-orm/node-postgres';
    import { pgTable, text } from 'drizzle-orm/pg-core';

    const beds = pgTable('beds', { id: text('id'), soil: text('soil'), sun: text('sun') });
    const db = drizzle({ schema: { beds } });
    export const sandy = () => db.query.beds.findMany({ where: (bed, { eq }) => eq(bed.soil, 'sand') });
    export const light = async () => (await db.select().from(beds).limit(3)).map((bed) => bed.sun);
  `,
  'api/app.ts': `
    import { initTRPC } from '@trpc/server';
    import { createExpressMiddleware } from '@trpc/server/adapters/express';
    import express from 'express';
    import Joi from 'joi';
    import { z } from 'zod';

    const { router, procedure } = initTRPC.create();
    const validate = (schema) => (req, res, next) => next();
    const app = express();
    app.use('/trpc', createExpressMiddleware({ router: router({ dig: procedure.input(z.object({ id: z.string() })).mutation(() => 1) }) }));
    app.post('/sow', validate({ body: Joi.object({ kind: Joi.string().required() }) }), (req, res) => {
      res.json({ sown: true });
    });
  `,
  'web/garden.ts': `
    import { createTRPCReact } from '@trpc/react-query';
    import axios from 'axios';

    const trpc = createTRPCReact();
    export const useDig = () => trpc.dig.useMutation().mutate({ id: 'north' });
    export const sow = async () => (await axios.post('/sow', { kind: 'pea' })).data.sown;
  `,
};

const CHANGES = [
  [FLASK, 'app.py', ['Blueprint("garden"', 'Blueprint("yard"'], 'error broken-request GET /motto @ app.py'],
  [
    FLASK,
    'app.py',
    ['@garden.route("/motto")\n@login_required', '@login_required\n@garden.route("/motto")'],
    'error lost-guard GET /motto @ app.py',
  ],
  [FLASK, 'app.py', ['    seen = db.Column(db.String)\n', ''], 'error dropped-column gardener.seen @ app.py'],
  [
    FLASK,
    'app.py',
    ['    hat = db.Column(db.String)\n', ''],
    'warning dropped-column gardener.hat @ templates/home.html',
  ],
  [FLASK, 'app.py', ['"text"', '"words"'], 'error removed-field text @ templates/home.html'],
  [
    FLASK,
    'app.py',
    [
      'return {"text": "Dig"}',
      'reply = {}\n    def fill():\n        reply["text"] = "Dig"\n    fill()\n    return reply',
    ],
    'warning removed-field text @ templates/home.html',
  ],
  [NODE, 'app/routes/beds.tsx', ['total: 1', 'count: 1'], 'error removed-field total @ app/routes/beds.tsx'],
  [NODE, 'api/db.ts', [", soil: text('soil')", ''], 'error dropped-column beds.soil @ api/db.ts'],
  [NODE, 'api/db.ts', [", sun: text('sun')", ''], 'error dropped-column beds.sun @ api/db.ts'],
  [
    NODE,
    'api/app.ts',
    ['id: z.string()', 'id: z.string(), depth: z.number()'],
    'warning missing-input depth @ web/garden.ts',
  ],
  [
    NODE,
    'api/app.ts',
    ['.required()', '.required(), row: Joi.number().required(), note: Joi.string()'],
    'warning missing-input row @ web/garden.ts',
  ],
  [NODE, 'api/app.ts', ['res.json({ sown: true });', 'const reply = { id: 1 };\n  fill(reply);\n  res.json(reply);']],
  [
    NODE,
    'api/app.ts',
    ['res.json({ sown: true });', 'const reply = { id: 1 };\n  reply[req.query.name] = true;\n  res.json(reply);'],
  ],
] as const;

describe('the review of other spellings', () => {
  const box = useSandbox();

  for (const [files, path, edit, finding] of CHANGES)
    it(`finds ${finding ?? `nothing in ${edit[1].split('\n')[1]}`}`, async () => {
      const app = await reviewable(box, files);
      assert.deepEqual(await app.findings({ [path]: [...edit] }), finding ? [finding] : []);
    });
});
