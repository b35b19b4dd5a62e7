import assert from 'node:assert/strict';
import { entriesOf, manifest, routesOf } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

const filesOf = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
const HANDLER = 'export default defineEventHandler(() => []);';
const GET = 'export const GET = () => new Response();';

describe('routes in files that a configuration places', () => {
  const box = useSandbox();

  it("are Nuxt's in its layers, and where a setting or a module names them", async () => {
    const files = {
      'package.json': manifest('nuxt'),
      'nuxt.config.ts': `export default defineNuxtConfig({
        serverHandlers: [{ route: '/seeds/:id', method: 'post', handler: '~~/handlers/sow.ts' }],
      });`,
      'layers/shop/nuxt.config.ts': 'export default defineNuxtConfig({});',
      'modules/weather.ts': `
        import { addServerHandler, createResolver } from 'nuxt/kit';

        const { resolve } = createResolver(import.meta.url);
        addServerHandler({ route: '/weather', handler: resolve('./runtime/forecast') });
      `,
      ...filesOf(['handlers/sow.ts', 'modules/runtime/forecast.ts', 'layers/shop/server/api/cart.ts'], HANDLER),
      ...filesOf(['server/api/beds.get.prod.ts', 'server/api/-draft.ts'], HANDLER),
    };
    assert.deepEqual(await routesOf(box, files), [
      'ANY /api/cart',
      'ANY /weather',
      'GET /api/beds',
      'POST /seeds/{id}',
    ]);
  });

  it("are Nuxt's pages under the paths that they ask for", async () => {
    const files = {
      'package.json': manifest('nuxt'),
      'app/pages/map.client.vue': '<template><p /></template>',
      'app/pages/bed.vue': "<script setup>definePageMeta({ path: '/beds/:id', alias: ['/plot'] });</script>",
    };
    const names = (await entriesOf(box, files)).map((it) => it.split(' ')[0]);
    assert.deepEqual(names, ['/beds/{id}', '/map', '/plot']);
  });

  it("are Nitro's at the top of its own project", async () => {
    const files = {
      'package.json': manifest('nitropack'),
      'nitro.config.ts': 'export default defineNitroConfig({});',
      ...filesOf(['routes/hours.ts', 'api/beds/[id].get.ts'], HANDLER),
    };
    assert.deepEqual(await routesOf(box, files), ['ANY /hours', 'GET /api/beds/{id}']);
  });

  it("are React Router's in any folder", async () => {
    const files = {
      'package.json': manifest('@react-router/dev', '@react-router/fs-routes'),
      'src/routes.ts': `
        import { prefix, relative, route } from '@react-router/dev/routes';
        import { flatRoutes } from '@react-router/fs-routes';

        const shed = relative(\`\${import.meta.dirname}/shed\`);

        export default [
          shed.route('en?/tools', 'tools.tsx'),
          ...prefix('garden', await flatRoutes({ rootDirectory: 'pages', ignoredRouteFiles: ['**/draft.*'] })),
        ];
      `,
      ...filesOf(
        ['src/shed/tools.tsx', 'src/pages/beds.$id.tsx', 'src/pages/draft.tsx'],
        'export function loader() {}',
      ),
    };
    assert.deepEqual(await routesOf(box, files), ['GET /garden/beds/{id}', 'GET /{en?}/tools']);
  });

  it("are Astro's below `srcDir`, in an application that has no manifest of its own", async () => {
    const files = {
      'package.json': manifest('astro'),
      'apps/site/astro.config.mjs': "export default { srcDir: './content' };",
      'apps/site/content/pages/feed.xml.ts': GET,
    };
    assert.deepEqual(await routesOf(box, files), ['GET /feed.xml']);
  });

  it("are SvelteKit's with escaped characters", async () => {
    const files = { 'package.json': manifest('@sveltejs/kit'), 'src/routes/[x+2e]well-known/keys/+server.ts': GET };
    assert.deepEqual(await routesOf(box, files), ['GET /.well-known/keys']);
  });

  it("are Next.js's only with one of `pageExtensions`", async () => {
    const files = {
      'package.json': manifest('next'),
      'next.config.js': "module.exports = { pageExtensions: ['endpoint.ts'] };",
      ...filesOf(['pages/api/beds.endpoint.ts', 'pages/api/helpers.ts'], 'export default function handle() {}'),
    };
    assert.deepEqual(await routesOf(box, files), ['ANY /api/beds']);
  });

  it('stay where they are by default, where the setting is not known', async () => {
    const files = {
      'package.json': manifest('next'),
      'next.config.js': "module.exports = { pageExtensions: [...require('presets').extensions, 'mdx'] };",
      'app/beds/route.ts': GET,
    };
    assert.deepEqual(await routesOf(box, files), ['GET /beds']);
  });

  it('may lie in a folder that is named for tests, unless the whole application does', async () => {
    const files = {
      'package.json': manifest('next'),
      'app/api/e2e/route.ts': GET,
      'tests/sample/package.json': manifest('next'),
      'tests/sample/app/beds/route.ts': GET,
    };
    assert.deepEqual(await routesOf(box, files), ['GET /api/e2e']);
  });
});
