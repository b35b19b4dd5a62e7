import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const FILES = {
  'package.json': manifest('vue', 'vue-router', 'socket.io', 'croner'),
  'schema.sql': 'CREATE TABLE glazes (id int);',
  'server/sockets.js': `
    const { Server } = require('socket.io');

    new Server().on('connection', (socket) => {
      socket.on('discardGlaze', (id) => db.query('DELETE FROM glazes WHERE id = ?', [id]));
    });
  `,
  'src/router.js': `
    import { createRouter } from 'vue-router';
    import Glazes from './pages/Glazes.vue';

    export const router = createRouter({
      routes: [
        { path: '/glazes', component: Glazes },
        { path: '/kilns', component: () => import('./pages/Kilns.vue') },
      ],
    });
  `,
  'src/pages/Glazes.vue': `
    <template>
      <button @click="discard">Discard</button>
      <NotificationList :title="title" />
    </template>

    <script>
    import NotificationList from '../NotificationList.vue';

    export default {
      components: { NotificationList },
      methods: {
        discard() {
          this.$root.getSocket().emit('discardGlaze', this.id);
        },
      },
    };
    </script>
  `,
  'src/pages/Kilns.vue': '<template><h1>Kilns</h1></template>',
  'src/NotificationList.vue': '<template><ul /></template>',
};

describe('single-file components', () => {
  const box = useSandbox();

  it('are the pages of the screens that a router gives them', async () => {
    const { engine } = await questionsAbout(box, FILES);
    const { items } = await engine.run('entries', { kind: 'screen' });
    assert.deepEqual(
      items.map(({ name, path }) => `${name} ${path}`),
      ['/glazes src/pages/Glazes.vue', '/kilns src/pages/Kilns.vue'],
    );
  });

  it('lead from a screen through a socket that a mixin holds to a table', async () => {
    const { callers, tablesReached } = await questionsAbout(box, FILES);
    assert.deepEqual(await callers('event:discardGlaze'), ['src/pages/Glazes.vue:13?']);
    assert.deepEqual(await tablesReached('screen:/glazes'), ['write glazes']);
  });

  it('are linked when one is named like the wrapper of a scheduler', async () => {
    const { engine } = await questionsAbout(box, {
      ...FILES,
      'src/pages/Kilns.vue': `
        <template><NotificationList href="/glazes" /></template>

        <script setup>
        import NotificationList from '../NotificationList.vue';
        </script>
      `,
    });
    const { items } = await engine.run('coverage', {});
    assert.deepEqual(
      items.filter(({ kind }) => kind === 'file'),
      [],
    );
  });
});
