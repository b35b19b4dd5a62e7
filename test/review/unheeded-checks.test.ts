import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('express'),
  'app.ts': `
    import express from 'express';

    async function requireOwner(req) {
      if (!req.user.isOwner) throw new Error('Forbidden');
    }
    function member(req, res, next) {
      if (!req.user) {
        return res.status(401).end();
      }
      next();
    }

    const app = express();
    app.get('/pots', member, (req, res) => res.json([]));
    app.delete('/kiln', async (req, res) => {
      await requireOwner(req);
      res.end();
    });
    app.listen(3000);
  `,
  'requirements.txt': 'fastapi',
  'api.py': `
    from fastapi import FastAPI, HTTPException

    app = FastAPI()

    async def ensure_potter(request):
        if not request.user:
            raise HTTPException(403)

    @app.post("/glazes")
    async def mix(request):
        await ensure_potter(request)
  `,
};
const CHANGES = {
  'is no longer awaited': [{ 'app.ts': ['await requireOwner', 'requireOwner'] }, 'DELETE /kiln @ app.ts'],
  'is no longer awaited in Python': [{ 'api.py': ['await ensure', 'ensure'] }, 'POST /glazes @ api.py'],
  'goes on after its refusal': [{ 'app.ts': ['return res.status', 'res.status'] }, 'GET /pots @ app.ts'],
} as const;

describe('a check that stops nobody', () => {
  const box = useSandbox();

  for (const [name, [edits, entry]] of Object.entries(CHANGES))
    it(`is lost when it ${name}`, async () => {
      const app = await reviewable(box, FILES);
      assert.deepEqual(await app.findings(edits), [`error lost-guard ${entry}`]);
    });

  it('is not one that returns after its reply, or has the rest in an else', async () => {
    const app = await reviewable(box, FILES);
    const refusal = 'return res.status(401).end();\n  }\n  next();';
    for (const rewritten of [
      'res.status(401).end();\n    return;\n  }\n  next();',
      'res.status(401).end();\n  } else next();',
    ])
      assert.deepEqual(await app.findings({ 'app.ts': [refusal, rewritten] }), []);
  });
});
