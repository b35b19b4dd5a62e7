import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('middleware that can answer 401 or 403', () => {
  const box = useSandbox();

  it('is no guard where a rule of the application refuses everyone alike', async () => {
    const { entries } = await questionsAbout(box, {
      'requirements.txt': 'fastapi',
      'app.py': `
        from fastapi import FastAPI, HTTPException

        app = FastAPI()

        @app.post("/reserved")
        def reserved(bed):
            if bed.name.lower().startswith("north"):
                raise HTTPException(403, detail="Names in the north are reserved.")

        @app.post("/owned")
        def owned(bed, user):
            if bed.gardener != user.id:
                raise HTTPException(403, detail="That bed is taken.")
      `,
    });
    assert.deepEqual(await entries(), ['POST /owned +own check', 'POST /reserved']);
  });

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

describe('a check', () => {
  const box = useSandbox();

  it('is found in a helper of any name that reads the session, unless the arguments of its wrapper rule it out', async () => {
    const route = (text) => `import { loadTeam, endpoint, replies } from '../../shared';\n${text}`;
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('next'),
      'shared.ts': `
        import { auth } from 'some-sessions';

        export const replies = { later: () => Response.json({}, { status: 401 }) };

        export async function loadTeam() {
          if (!(await auth())) throw new Error('Not authenticated');
        }

        export const endpoint = (options, handler) => async (request) => {
          if (options.who !== 'anyone' && !request.user) throw new Error('Unauthorized');
          return handler(request);
        };
      `,
      'app/team/route.ts': route('export const GET = async () => await loadTeam();'),
      'app/worded/route.ts': route('export const GET = (request) => request.user ?? replies.later();'),
      'app/members/route.ts': route("export const GET = endpoint({ who: 'members' }, () => {});"),
      'app/anyone/route.ts': route("export const GET = endpoint({ who: 'anyone' }, () => {});"),
    });
    assert.deepEqual(await entries(), [
      'GET /anyone',
      'GET /members +endpoint',
      'GET /team +loadTeam',
      'GET /worded +replies.later',
    ]);
  });

  it("is found in FastAPI's classes, and is none where a setting alone closes a route", async () => {
    const { entries } = await questionsAbout(box, {
      'requirements.txt': 'fastapi',
      'app.py': `
        from fastapi import Depends, FastAPI, HTTPException, status
        from shed import settings

        class Stranger(HTTPException):
            def __init__(self):
                super().__init__(status_code=status.HTTP_403_FORBIDDEN)

        def keeper(key: str):
            if key != settings.KEY:
                raise Stranger()

        class Shed:
            def __init__(self, who=Depends(keeper)):
                pass

        app = FastAPI()

        @app.get("/shed")
        def shed(it: Shed = Depends()):
            pass

        def gate(who=Depends(keeper)):
            pass

        app.add_api_route("/gate", gate)

        @app.post("/join")
        def join():
            if not settings.TAKES_MEMBERS:
                raise HTTPException(403, "Not now")
      `,
    });
    assert.deepEqual(await entries(), ['GET /gate +keeper', 'GET /shed +Shed', 'POST /join']);
  });
});
