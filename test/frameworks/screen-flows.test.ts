import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const TABLES = ['pots', 'lids', 'kilns', 'glazes', 'clays'];

/** A server in which `POST /api/pots` writes the table `pots`, and so on. */
const SERVER = {
  'schema.sql': TABLES.map((table) => `CREATE TABLE ${table} (id int);`).join('\n'),
  'server/app.js': [
    "const app = require('express')();",
    ...TABLES.map((table) => `app.post('/api/${table}', () => db.query('INSERT INTO ${table} VALUES (1)'));`),
  ].join('\n'),
  'web/api.js': "export const post = (table) => fetch(`/api/${table}`, { method: 'POST' });",
};

describe('the trace of a screen', () => {
  const box = useSandbox();
  const writtenBy = async (screen: string, packages: string[], files) => {
    const project = { ...SERVER, 'package.json': manifest('express', ...packages), ...files };
    const reached = await (await questionsAbout(box, project)).tablesReached(`screen:${screen}`);
    return reached.map((it) => it.replace('write ', ''));
  };

  it("goes through Vue's hooks, mixins, layouts and stores", async () => {
    const files = {
      'web/router.js': `
        import { createRouter } from 'vue-router';
        import Layout from './Layout.vue';

        export default createRouter({
          routes: [
            {
              path: '/studio',
              component: Layout,
              children: [{ path: 'wheel', components: { default: () => import('./Wheel.vue') } }],
            },
          ],
        });
      `,
      'web/Layout.vue': `
        <script>
        import { post } from './api';

        export default {
          mounted() {
            post('kilns');
          },
        };
        </script>
      `,
      'web/Wheel.vue': `
        <template><button @click="glaze">Glaze</button></template>

        <script>
        import { mapActions } from 'pinia';
        import glazing from './mixins/glazing';
        import { useLids } from './lids';

        export default {
          mixins: [glazing],
          methods: { ...mapActions(useLids, ['fit']) },
          created() {
            this.$store.dispatch('pots/add');
          },
        };
        </script>
      `,
      'web/mixins/glazing.js': `
        import { post } from '../api';

        export default { methods: { glaze: () => post('glazes') } };
      `,
      'web/lids.js': `
        import { defineStore } from 'pinia';
        import { post } from './api';

        export const useLids = defineStore('lids', { actions: { fit: () => post('lids') } });
      `,
      'web/store/pots.js': `
        import { post } from '../api';

        export default { namespaced: true, actions: { add: () => post('pots') } };
      `,
      'web/store/clays.js': `
        import { post } from '../api';

        export default { namespaced: true, actions: { add: () => post('clays') } };
      `,
    };
    assert.deepEqual(await writtenBy('/studio/wheel', ['vue', 'vue-router', 'vuex', 'pinia'], files), [
      'glazes',
      'kilns',
      'lids',
      'pots',
    ]);
  });

  it("goes through Angular's templates, resolvers and effects", async () => {
    const files = {
      'web/wheel.html': '<button (click)="shape()">Shape</button>',
      'web/wheel.ts': `
        import { Component, inject } from '@angular/core';
        import { Store } from '@ngrx/store';
        import { Pots } from './effects';

        @Component({ templateUrl: './wheel.html', selector: 'app-wheel' })
        export class Wheel {
          store = inject(Store);

          shape() {
            this.store.dispatch(Pots.shaped());
          }
        }
      `,
      'web/effects.ts': `
        import { createEffect, ofType } from '@ngrx/effects';
        import { createActionGroup, emptyProps } from '@ngrx/store';
        import { post } from './api';

        export const Pots = createActionGroup({ source: 'Pots', events: { Shaped: emptyProps(), Broken: emptyProps() } });

        export const save = createEffect((actions) => actions.pipe(ofType(Pots.shaped), tap(() => post('pots'))));
        export const reclaim = createEffect((actions) => actions.pipe(ofType(Pots.broken), tap(() => post('clays'))));
      `,
      'web/routes.ts': `
        import { Component } from '@angular/core';
        import { provideRouter } from '@angular/router';
        import { post } from './api';

        @Component({ template: '<app-wheel /> <button (click)="fire()">Fire</button>' })
        class Studio {
          fire() {
            post('kilns');
          }
        }

        const mixGlaze = () => post('glazes');

        provideRouter([{ path: 'studio', component: Studio, resolve: { glaze: mixGlaze } }]);
      `,
    };
    assert.deepEqual(await writtenBy('/studio', ['@angular/core', '@angular/router', '@ngrx/effects'], files), [
      'glazes',
      'kilns',
      'pots',
    ]);
  });

  it("goes through the layouts of Nuxt and SvelteKit, and on through a server's own request", async () => {
    const files = {
      'nuxt/package.json': manifest('nuxt'),
      'nuxt/pages/studio.vue': '<template><h1>Studio</h1></template>',
      'nuxt/layouts/default.vue': "<script setup>$fetch('/api/order', { method: 'POST' })</script>",
      'nuxt/server/api/order.post.ts': `
        export default defineEventHandler((event) => event.$fetch('/api/clays', { method: 'POST' }));
      `,
      'kit/package.json': manifest('@sveltejs/kit'),
      'kit/src/routes/+layout.svelte': "<script>fetch('/api/kilns', { method: 'POST' })</script>",
      'kit/src/routes/shop/+page.svelte': '<h1>Shop</h1>',
    };
    assert.deepEqual(await writtenBy('/studio', [], files), ['clays']);
    assert.deepEqual(await writtenBy('/shop', [], files), ['kilns']);
  });

  it("goes through the loader of a route in TanStack's code, and not into the screens that it links to", async () => {
    const files = {
      'web/routes.tsx': `
        import { createRootRoute, createRoute, Link } from '@tanstack/react-router';
        import { post } from './api';

        const root = createRootRoute();
        const studio = createRoute({ getParentRoute: () => root, path: 'studio', component: () => post('clays') });

        export const wheel = createRoute({
          getParentRoute: () => studio,
          path: '$wheelId',
          loader: () => post('pots'),
          component: () => <Link to="/studio" />,
        });
      `,
    };
    assert.deepEqual(await writtenBy('/studio/{wheelId}', ['@tanstack/react-router'], files), ['pots']);
  });

  it('goes through the loaders above a page of Remix', async () => {
    const page = (table) => `
      import { post } from '../../web/api';

      export const loader = () => post('${table}');
      export default () => <main />;
    `;
    const files = {
      'app/routes/studio.tsx': page('clays'),
      'app/routes/studio.wheel.tsx': page('pots'),
      'app/routes/studio_.shop.tsx': page('kilns'),
    };
    assert.deepEqual(await writtenBy('/studio/wheel', ['@remix-run/react'], files), ['clays', 'pots']);
    assert.deepEqual(await writtenBy('/studio/shop', ['@remix-run/react'], files), ['kilns']);
  });

  it("starts under each of a Vue route's aliases too", async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('vue-router'),
      'Studio.vue': '<template><main /></template>',
      'router.js': `
        import { createRouter } from 'vue-router';
        import Studio from './Studio.vue';

        export default createRouter({
          routes: [{ path: '/studio', alias: '/atelier', component: Studio, meta: { requiresAuth: true } }],
        });
      `,
    });
    assert.deepEqual(await entries('screen'), ['/atelier +requiresAuth', '/studio +requiresAuth']);
  });
});
