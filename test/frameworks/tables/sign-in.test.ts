import assert from 'node:assert/strict';
import { flowsOf, indexed, manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('a sign-in library', () => {
  const box = useSandbox();
  const SCHEMA = `
    import { pgTable, text } from 'drizzle-orm/pg-core';

    export const keepers = pgTable('keepers', { id: text('id') });
    export const organizations = pgTable('organizations', { id: text('id') });
  `;
  const BETTER_AUTH = {
    'package.json': manifest('next', 'better-auth', 'drizzle-orm'),
    'schema.ts': SCHEMA,
    'auth.ts': `
      import { betterAuth } from 'better-auth';
      import { drizzleAdapter } from 'better-auth/adapters/drizzle';
      import { organization } from 'better-auth/plugins';
      import { keepers } from './schema';

      export const auth = betterAuth({
        database: drizzleAdapter(db, { schema: { user: keepers } }),
        plugins: [organization()],
      });
    `,
    'app/api/auth/[...all]/route.ts': `
      import { toNextJsHandler } from 'better-auth/next-js';
      import { auth } from '../../../../auth';

      export const { POST } = toNextJsHandler(auth);
    `,
  };

  it("writes the tables that Auth.js's adapter is handed", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('next', 'next-auth', 'drizzle-orm'),
      'schema.ts': SCHEMA,
      'auth.ts': `
        import { DrizzleAdapter } from '@auth/drizzle-adapter';
        import NextAuth from 'next-auth';
        import { keepers } from './schema';

        export const { handlers } = NextAuth({ adapter: DrizzleAdapter(db, { usersTable: keepers }) });
      `,
      'app/api/auth/[...nextauth]/route.ts': `
        import { handlers } from '../../../../auth';

        export const { POST } = handlers;
      `,
    });
    assert.deepEqual(flows, ['POST /api/auth/{nextauth*} writes keepers']);
  });

  it("writes the tables of Better Auth's methods, and none where a session is read", async () => {
    const flows = await flowsOf(box, {
      ...BETTER_AUTH,
      'app/api/guilds/route.ts': `
        import { auth } from '../../../auth';

        export const GET = ({ headers }) => auth.api.getSession({ headers });
        export const PUT = ({ body }) => auth.api.updateOrganization({ body });
      `,
    });
    assert.deepEqual(flows, [
      'GET /api/guilds',
      'POST /api/auth/{all*} writes keepers, organizations',
      'PUT /api/guilds writes organizations',
    ]);
  });

  it("is requested by Better Auth's client", async () => {
    const engine = await indexed(box, {
      ...BETTER_AUTH,
      'join.ts': `
        import { createAuthClient } from 'better-auth/react';

        const { signUp, useSession } = createAuthClient();
        export const join = (email) => signUp.email({ email });
        export const useKeeper = () => useSession();
      `,
    });
    const { requests } = (await engine.storedIndex()).surface();
    assert.deepEqual(
      requests.map(({ method, url, routes }) => [method, url, routes.length]),
      [['POST', '/api/auth/sign-up/email', 1]],
    );
  });
});
