import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const FILES = {
  'package.json': manifest('next', '@sveltejs/kit'),
  'schema.sql': 'CREATE TABLE pots (id int); CREATE TABLE users (id int);',
  'auth.ts': `
    import NextAuth from 'next-auth';

    export const { auth, handlers } = NextAuth({
      events: {
        async signIn() {
          await db.query('UPDATE users SET id = 1');
        },
      },
    });
  `,
  'app/api/auth/route.ts': `
    import { handlers } from '../../../auth';

    export const { POST } = handlers;
  `,
  'app/api/pots/route.ts': `
    import DataLoader from 'dataloader';
    import { auth } from '../../../auth';

    const pots = new DataLoader((ids) => db.query('SELECT * FROM pots'));

    export async function GET() {
      await auth();
      return pots.load(1);
    }
  `,
  'app/page.tsx': 'export default function Home() {}',
  'app/studio/layout.tsx': `
    import { redirect } from 'next/navigation';
    import { auth } from '../../auth';

    export default async function Studio() {
      if (!(await auth())) redirect('/');
      await db.query('SELECT * FROM pots');
    }
  `,
  'app/studio/kilns/page.tsx': 'export default function Kilns() {}',
  'src/routes/shop/+layout.server.ts': `export const load = () => db.query('SELECT * FROM users');`,
  'src/routes/shop/cart/+page.svelte': '<h1>Cart</h1>',
};

const FRONT_END = {
  'package.json': manifest('react', 'zustand'),
  'shop.tsx': `
    import { queryOptions, useQuery } from '@tanstack/react-query';
    import { atom, useSetAtom } from 'jotai';
    import { Component } from 'react';
    import { create } from 'zustand';

    const load = () => db.query('SELECT * FROM pots');
    const useShop = create(() => ({ refill: () => load() }));
    const potsQuery = queryOptions({ queryFn: () => load() });
    const refillAtom = atom(null, () => load());
    class Shelf extends Component {
      componentDidMount() {
        load();
      }
    }

    export const ByStore = () => <button onClick={useShop((shop) => shop.refill)} />;
    export const ByOptions = () => useQuery(potsQuery).data;
    export const ByAtom = () => <button onClick={useSetAtom(refillAtom)} />;
    export const ByClass = () => <Shelf />;
  `,
};

describe('code that a library or a framework is given to run', () => {
  const box = useSandbox();

  it("is reached from a handler that the library made, and not from the library's other functions", async () => {
    const ask = await questionsAbout(box, FILES);
    assert.deepEqual(await ask.tablesReached('POST /api/auth'), ['write users']);
    assert.deepEqual(await ask.tablesReached('GET /api/pots'), ['read pots']);
  });

  it('is reached from the component that uses its store, its options, its atom or its class', async () => {
    const ask = await questionsAbout(box, { ...FRONT_END, 'schema.sql': FILES['schema.sql'] });
    for (const component of ['ByStore', 'ByOptions', 'ByAtom', 'ByClass'])
      assert.deepEqual(await ask.tablesReached(component), ['read pots'], component);
  });

  it('includes the layouts around a page, with their checks', async () => {
    const ask = await questionsAbout(box, FILES);
    assert.deepEqual(await ask.entries('screen'), ['/', '/shop/cart', '/studio/kilns +own check']);
    assert.deepEqual(await ask.tablesReached('screen:/studio/kilns'), ['read pots']);
    assert.deepEqual(await ask.tablesReached('screen:/shop/cart'), ['read users']);
    assert.deepEqual(await ask.tablesReached('screen:/'), []);
  });
});

describe("a route that passes its request on to a library's handler", () => {
  const box = useSandbox();

  it('runs what the handler was made with, and says that there may be more', async () => {
    const ask = await questionsAbout(box, {
      ...FILES,
      'app/api/auth/route.ts': `
        import { handlers } from '../../../auth';

        export const POST = async (request) => handlers.POST(request);
      `,
    });
    assert.deepEqual(await ask.tablesReached('POST /api/auth'), ['write users']);
    assert.equal((await ask.engine.run('trace', { target: 'POST /api/auth' })).complete, false);
  });

  it('writes the tables of Better Auth', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('next', 'better-auth'),
      'schema.sql': 'CREATE TABLE session (id int);',
      'app/api/auth/[...all]/route.ts': `
        import { betterAuth } from 'better-auth';
        import { toNextJsHandler } from 'better-auth/next-js';

        const handler = toNextJsHandler(betterAuth({}));
        export const POST = async (request) => handler.POST(request);
      `,
    });
    assert.deepEqual(await ask.tablesReached('POST /api/auth/{all*}'), ['write session']);
  });
});
