import assert from 'node:assert/strict';
import { manifest } from '../../tools/indexed';
import { questionsAbout } from '../../tools/questions';
import { useSandbox } from '../../tools/sandbox';

describe('routes that files name', () => {
  const box = useSandbox();

  it('SvelteKit: endpoints, and actions with their forms', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@sveltejs/kit'),
      'src/routes/covers/[...file]/+server.js': 'export function GET() {}\nexport const fallback = () => {};',
      'src/routes/(shop)/login/+page.server.js': `
        export const actions = {
          async default() {},
        };
      `,
      'src/routes/(shop)/login/+page.svelte': `
        <form method="post"></form>
        <form><input name="q" /></form>
      `,
      'src/lib/Header.svelte': '<form method="POST" action="/login"></form>',
    });
    assert.deepEqual(await ask.entries(), ['/login', '/login?/default', 'ANY /covers/{file*}', 'GET /covers/{file*}']);
    assert.deepEqual(await ask.callers('action:/login?/default'), [
      'src/lib/Header.svelte:1',
      'src/routes/(shop)/login/+page.svelte:1',
    ]);
  });

  it('Nuxt: the method is in the name, and helpers need no import', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('nuxt'),
      'server/utils/session.ts': `
        export function requireReader(event) {
          if (!event.context.reader) throw createError({ statusCode: 401 });
        }
      `,
      'server/api/loans/[id]/index.delete.ts': 'export default defineEventHandler((event) => requireReader(event));',
      'server/routes/robots.txt.ts': 'export default defineEventHandler(() => "");',
      'server/middleware/log.ts': 'export default defineEventHandler(() => {});',
    });
    assert.deepEqual(await ask.entries(), ['ANY /robots.txt', 'DELETE /api/loans/{id} +requireReader']);
  });

  it('Remix: layouts, folders, escapes and optional parts', async () => {
    const loader = 'export const loader = () => ({});';
    const ask = await questionsAbout(box, {
      'package.json': manifest('@remix-run/react'),
      'app/routes/_shop.tsx': `${loader}\nexport default () => null;`,
      'app/routes/_shop.($lang).books_.$id/route.tsx': loader,
      'app/routes/_shop.($lang).books_.$id/cover.tsx': loader,
      'app/routes/sitemap[.]xml.ts': loader,
      'app/routes/admin+/loans.$.ts': loader,
    });
    assert.deepEqual(await ask.entries(), ['GET /admin/loans/*', 'GET /sitemap.xml', 'GET /{lang?}/books/{id}']);
  });

  it('React Router: nested routes under a layout', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('@react-router/dev'),
      'app/routes.ts': `
        import { index, layout, route } from '@react-router/dev/routes';

        export default [layout('frame.tsx', [route('books', 'frame.tsx', { id: 'books' }, [index('list.tsx'), route(':id', 'book.tsx')])])];
      `,
      'app/frame.tsx': 'export default function Frame() {}',
      'app/list.tsx': 'export default function List() {}',
      'app/book.tsx': 'export async function action() {}',
    });
    assert.deepEqual(await ask.entries(), ['/books', 'POST /books/{id}']);
  });

  it('Astro: pages and endpoints', async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('astro'),
      'src/pages/books/[id].astro': '---\nconst { id } = Astro.params;\n---\n<h1>{id}</h1>',
      'src/pages/index.astro': '<a href={`/books/${7}`}>Open</a>',
      'src/pages/proxy.ts': 'export const ALL = () => {};',
    });
    assert.deepEqual(await ask.entries(), ['/', '/books/{id}', 'ANY /proxy']);
    assert.deepEqual(await ask.callers('screen:/books/{id}'), ['src/pages/index.astro:1']);
  });

  it('Next.js: an action is one for as long as its module says so', async () => {
    const lend = 'export async function lend() {}';
    const ask = await questionsAbout(box, {
      'package.json': manifest('next'),
      'lib/loans.ts': `"use server"\n${lend}`,
      'lib/Button.tsx': `
        import { lend } from './loans';

        export const Button = ({ id }) => <button formAction={lend.bind(null, id)} />;
      `,
    });
    assert.deepEqual(await ask.callers('action:lend'), ['lib/Button.tsx:3']);
    box.project({ 'lib/loans.ts': lend });
    assert.deepEqual(await ask.entries(), []);
    assert.deepEqual((await ask.engine.index()).surface().sends, []);
  });
});
