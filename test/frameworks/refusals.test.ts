import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('middleware that can answer 401 or 403', () => {
  const box = useSandbox();

  it("is a guard where an error's class or a constant has the status, and none where no caller is told apart", async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('express'),
      'app.ts': `
        import express from 'express';

        class HttpError extends Error {
          constructor(public status) {
            super();
          }
        }
        class Stranger extends HttpError {
          constructor() {
            super(401);
          }
        }
        class Outsider extends Error {
          statusCode = 403;
        }
        class Missing extends HttpError {
          constructor() {
            super(404);
          }
        }
        const problems = { signIn: { status: 401 } };

        function byParent(req, res, next) {
          if (!req.user) throw new Stranger();
          next();
        }
        function byField(req, res, next) {
          if (!req.user) throw new Outsider();
          next();
        }
        function byConstant(req, res, next) {
          if (!req.user) throw new HttpError(problems.signIn);
          next();
        }
        function found(req, res, next) {
          if (!req.params.id) throw new Missing();
          next();
        }
        function whileOpen(req, res, next) {
          if (process.env.CLOSED) return res.sendStatus(403);
          next();
        }
        const member = (needed) => (req, res, next) => {
          if (needed && !req.user) return res.sendStatus(401);
          next();
        };

        const app = express();
        app.get('/parent', byParent, () => {});
        app.get('/field', byField, () => {});
        app.get('/constant', byConstant, () => {});
        app.get('/needed', member(true), () => {});
        app.get('/welcome', member(false), () => {});
        app.get('/found', found, () => {});
        app.get('/open', whileOpen, () => {});
      `,
    });
    assert.deepEqual(await entries(), [
      'GET /constant +byConstant',
      'GET /field +byField',
      'GET /found',
      'GET /needed +member',
      'GET /open',
      'GET /parent +byParent',
      'GET /welcome',
    ]);
  });
});
