import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe("a library's guard", () => {
  const box = useSandbox();

  it('counts only where it is not told to pass strangers on', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('hono'),
      'app.ts': `
        import { withAuth } from '@workos-inc/authkit-nextjs';
        import { Hono } from 'hono';
        import { bearerAuth } from 'hono/bearer-auth';
        import { some } from 'hono/combine';
        import { jwk } from 'hono/jwk';
        import passport from 'passport';

        const app = new Hono();
        app.get('/closed/either', some(bearerAuth({}), jwk({})), () => 1);
        app.get('/closed/session', () => withAuth({ ensureSignedIn: true }));
        app.get('/open/anonymous', passport.authenticate(['jwt', 'anonymous']), () => 1);
        app.get('/open/either', some(bearerAuth({}), (c, next) => next()), () => 1);
        app.get('/open/key', jwk({ allow_anon: true }), () => 1);
        app.get('/open/session', () => withAuth());
        export default app;
      `,
    });
    assert.deepEqual(await ask.entries('route'), [
      'GET /closed/either +some',
      'GET /closed/session +withAuth',
      'GET /open/anonymous',
      'GET /open/either',
      'GET /open/key',
      'GET /open/session',
    ]);
  });

  it("may check a webhook's signature, or be a step of an action", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('next'),
      'app/api/hooks/route.ts': `
        import { verifyWebhook } from '@clerk/nextjs/webhooks';
        import { Webhooks } from '@polar-sh/nextjs';

        export const POST = (request) => verifyWebhook(request);
        export const PUT = Webhooks({ onOrderPaid: () => {} });
      `,
      'app/actions.ts': `
        'use server';
        import { createServerAction, createServerActionProcedure } from 'zsa';

        const signedIn = createServerActionProcedure().handler(async () => {
          if (!(await auth()).userId) throw new Error('Not authenticated');
        });
        export const harvest = signedIn.createServerAction().handler(() => {});
        export const greet = createServerAction().handler(() => {});
      `,
    });
    assert.deepEqual(await ask.entries('route'), ['POST /api/hooks +verifyWebhook', 'PUT /api/hooks +Webhooks']);
    assert.deepEqual(await ask.entries('action'), ['greet', 'harvest +signedIn']);
  });
});
