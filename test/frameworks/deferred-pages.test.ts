import assert from 'node:assert/strict';
import { entriesOf, manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a page that its route does not name plainly', () => {
  const box = useSandbox();

  it('is found among the arguments of a helper, and comes before its layout', async () => {
    const files = {
      'package.json': manifest('react', 'react-router'),
      'kilns.jsx': 'export default function Kilns() {}',
      'routes.jsx': `
        import { createBrowserRouter } from 'react-router';

        function deferred(load) {}
        function requireAuth(page) {}
        function Studio() {}
        function Glazes() {}
        function Clays() {}

        export default createBrowserRouter([
          {
            path: '/studio',
            element: <Studio />,
            children: [
              { index: true, element: deferred(() => import('./kilns'), 'Kilns') },
              { path: 'glazes', element: requireAuth(<Glazes />) },
              { path: 'clays', element: deferred(Clays) },
            ],
          },
        ]);
      `,
    };
    assert.deepEqual(await entriesOf(box, files), [
      '/studio → Kilns',
      '/studio/clays → Clays',
      '/studio/glazes → Glazes [requireAuth]',
    ]);
  });

  const LOADERS = {
    'react-loadable': "load({ loader: () => import('./account') })",
    '@loadable/component': "load(() => import('./account'))",
  };
  for (const [library, loading] of Object.entries(LOADERS)) {
    it(`gives its own routes the path above it, through ${library}`, async () => {
      const files = {
        'package.json': manifest('react', 'react-router', library),
        'account.jsx': `
          import { Route, Routes } from 'react-router';

          function Password() {}
          export default function Account() {
            return <Routes><Route path="password" element={<Password />} /></Routes>;
          }
        `,
        'app.jsx': `
          import load from '${library}';
          import { Route } from 'react-router';

          const Account = ${loading};
          export const App = () => <Route path="account/*" element={<Account />} />;
        `,
      };
      assert.deepEqual(await entriesOf(box, files), ['/account/* → Account', '/account/password → Password']);
    });
  }

  it("runs a script of Vue's that lies in a file of its own", async () => {
    const ask = await questionsAbout(box, {
      'package.json': manifest('vue', 'vue-router'),
      'schema.sql': 'CREATE TABLE pots (id int);',
      'router.ts': `
        import { createRouter } from 'vue-router';

        export default createRouter({
          routes: [{ path: '/pots', component: () => import('./pots.vue'), meta: { roles: ['potter'], tags: ['a'] } }],
        });
      `,
      'pots.vue': `
        <template><h1>Pots</h1></template>
        <script lang="ts" src="./pots.component.ts"></script>
      `,
      'pots.component.ts': `
        import { defineComponent, inject } from 'vue';

        class Shelf {
          list() {
            return db.query('SELECT * FROM pots');
          }
        }

        export default defineComponent({
          setup() {
            const shelf = inject('shelf', () => new Shelf(), true);
            return { pots: shelf.list() };
          },
        });
      `,
    });
    assert.deepEqual(await ask.entries(), ['/pots +roles']);
    assert.deepEqual(await ask.tablesReached('screen:/pots'), ['read pots']);
    assert.deepEqual(await ask.callers('Shelf.list'), ['pots.component.ts:12']);
  });
});
