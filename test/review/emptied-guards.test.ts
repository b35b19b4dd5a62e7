import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a review of a guard that keeps its name', () => {
  const box = useSandbox();

  it('sees a dependency lose its own check', async () => {
    const check = '    if not user.is_superuser:\n        raise HTTPException(403)\n';
    const { findings } = await reviewable(box, {
      'requirements.txt': 'fastapi',
      'app.py': `
        from fastapi import Depends, FastAPI, HTTPException

        app = FastAPI()

        def current_user(request):
            if not request.user:
                raise HTTPException(401)

        def superuser(user=Depends(current_user)):
            if not user.is_superuser:
                raise HTTPException(403)
            return user

        @app.delete("/beds", dependencies=[Depends(superuser)])
        def clear():
            pass
      `,
    });
    assert.deepEqual(await findings({ 'app.py': [check, ''] }), ['error lost-guard DELETE /beds @ app.py']);
  });

  it("sees a guard's helper lose one of its refusals", async () => {
    const check = 'if (!user.permissions.includes(right)) return res.sendStatus(403);';
    const { findings } = await reviewable(box, {
      'package.json': manifest('express', 'passport'),
      'app.js': `
        const passport = require('passport');

        function verifyUser(user, right, res, next) {
          if (!user) return res.sendStatus(401);
          ${check}
          next();
        }

        function auth(req, res, next) {
          passport.authenticate('jwt', (error, user) => verifyUser(user, 'dig', res, next))(req, res, next);
        }

        require('express')().delete('/beds', auth, (req, res) => res.end());
      `,
    });
    assert.deepEqual(await findings({ 'app.js': [check, ''] }), ['error lost-guard DELETE /beds @ app.js']);
  });
});
