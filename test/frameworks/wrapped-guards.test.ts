import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a guard inside other code', () => {
  const box = useSandbox();

  it("is seen in the handler's own wrapper, and is lifted by its factory's argument", async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('express', 'passport'),
      'app.js': `
        const passport = require('passport');
        const app = require('express')();

        const catchAsync = (fn) => (req, res, next) => Promise.resolve(fn(req, res, next)).catch(next);

        const byToken = (isStrict) => (req, res, next) => {
          passport.authenticate('jwt', (error, user) => {
            if (!user && isStrict) throw new HttpError('No token', 401);
            req.user = user;
            return next();
          })(req, res, next);
        };
        const [strict, loose] = [byToken(true), byToken(false)];

        function list(req, res) {}
        app.get('/loans', catchAsync(strict), catchAsync(list));
        app.get('/books', catchAsync(loose), catchAsync(list));
      `,
    });
    assert.deepEqual(await entries(), ['GET /books', 'GET /loans +strict']);
  });

  it("is seen in a permission's constructor", async () => {
    const { entries } = await questionsAbout(box, {
      'requirements.txt': 'fastapi\n',
      'main.py': `
        from fastapi import Depends, FastAPI, HTTPException, status

        app = FastAPI()

        class Permission:
            code = status.HTTP_403_FORBIDDEN

            def __init__(self, request):
                if not self.holds(request):
                    raise HTTPException(status_code=self.code)

        class Needs:
            def __init__(self, classes):
                self.classes = classes

            def __call__(self, request):
                for it in self.classes:
                    it(request=request)

        @app.get("/loans", dependencies=[Depends(Needs([Permission]))])
        def loans():
            pass
      `,
    });
    assert.deepEqual(await entries(), ['GET /loans +Needs']);
  });

  it('is seen in a method that is named like a question, but is handed the next step', async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('express'),
      'app.js': `
        const auth = { isAuthenticated: (req, res, next) => (req.user ? next() : res.sendStatus(401)) };
        function gate(req, res, next) {
          auth.isAuthenticated(req, res, next);
        }
        require('express')().get('/loans', gate, function list() {});
      `,
    });
    assert.deepEqual(await entries(), ['GET /loans +gate']);
  });
});
