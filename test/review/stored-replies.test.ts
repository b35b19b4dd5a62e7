import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const SERVER = {
  'package.json': manifest('express', 'vue', 'svelte', 'pinia', 'vuex', 'zustand', '@angular/core', '@angular/common'),
  'server.js': `
    const app = require('express')();
    app.get('/beds', (req, res) => res.json([{ id: 1, light: 'sun' }]));
  `,
};
const WITHOUT_LIGHT = { 'server.js': [", light: 'sun'", ''] };
const FETCH = "await (await fetch('/beds')).json()";

const angular = (members, template) => ({
  'beds.component.ts': `
    import { HttpClient } from '@angular/common/http';
    import { Component, inject, signal } from '@angular/core';
    import { toSignal } from '@angular/core/rxjs-interop';

    @Component({ templateUrl: './beds.component.html' })
    export class Beds {
      private http = inject(HttpClient);
      ${members}
    }
  `,
  'beds.component.html': template,
});

const IN_ONE_COMPONENT = {
  "a ref in Vue's loop": {
    'Beds.vue': `
      <script setup>
      import { ref } from 'vue';
      const beds = ref([]);
      async function load() { beds.value = ${FETCH}; }
      </script>
      <template><li :title="bed.light" v-for="(bed, at) in beds" /></template>
    `,
  },
  "the data of Vue's options": {
    'Beds.vue': `
      <script>
      export default { methods: { async load() { this.beds = ${FETCH}; } } };
      </script>
      <template><li v-for="bed in beds">{{ bed.light }}</li></template>
    `,
  },
  "a pattern in Svelte's loop": {
    'Beds.svelte': `
      <script>
      let beds = [];
      async function load() { beds = ${FETCH}; }
      </script>
      {#each beds as { id, light }, at (id)}<b>{light}</b>{/each}
    `,
  },
  "the state of React's class": {
    'Beds.jsx': `
      export class Beds extends Component {
        async load() { this.setState({ beds: ${FETCH} }); }
        render() { return this.state.beds.map((bed) => <b>{bed.light}</b>); }
      }
    `,
  },
  "a field of Angular's": angular(
    "load() { this.http.get('/beds').subscribe((beds) => (this.beds = beds)); }",
    '<b *ngFor="let bed of beds; trackBy: byId">{{ bed.light | uppercase }}</b>',
  ),
  'an async pipe': angular(
    "beds$ = this.http.get('/beds');",
    '<p *ngIf="beds$ | async as beds"><b *ngFor="let bed of beds">{{ bed.light }}</b></p>',
  ),
  'a signal of a stream': angular(
    "beds = toSignal(this.http.get('/beds'));",
    '@for (bed of beds(); track bed.id) { {{ bed.light }} }',
  ),
  'a signal that is set': angular(
    "beds = signal([]); load() { this.http.get('/beds').subscribe((all) => this.beds.set(all)); }",
    '@for (bed of beds(); track bed.id) { {{ bed.light }} }',
  ),
};

const IN_A_STORE = {
  Pinia: {
    'store.js': `
      import { defineStore } from 'pinia';
      export const useBeds = defineStore('beds', { actions: { async load() { this.beds = ${FETCH}; } } });
    `,
    'show.js': `
      import { useBeds } from './store';
      export const lights = () => useBeds().beds.map((bed) => bed.light);
    `,
  },
  Zustand: {
    'store.js': `
      import { create } from 'zustand';
      export const useBeds = create((set) => ({ beds: [], load: async () => set({ beds: ${FETCH} }) }));
    `,
    'show.js': `
      import { useBeds } from './store';
      export const lights = () => useBeds((state) => state.beds).map((bed) => bed.light);
    `,
  },
  Vuex: {
    'store.js': `
      export default {
        mutations: { setBeds(state, beds) { state.beds = beds; } },
        actions: { async load({ commit }) { commit('setBeds', ${FETCH}); } },
      };
    `,
    'show.js': `
      import store from './store';
      export const lights = () => store.state.beds.map((bed) => bed.light);
    `,
  },
};

describe('a reply that is kept in state', () => {
  const box = useSandbox();

  for (const [holder, files] of Object.entries(IN_ONE_COMPONENT))
    it(`is followed through ${holder}`, async () => {
      const { findings } = await reviewable(box, { ...SERVER, ...files });
      assert.deepEqual(await findings(WITHOUT_LIGHT), [`error removed-field light @ ${Object.keys(files).at(-1)}`]);
    });

  for (const [library, files] of Object.entries(IN_A_STORE))
    it(`is followed out of a store of ${library}, by the field's name`, async () => {
      const { findings } = await reviewable(box, { ...SERVER, ...files });
      assert.deepEqual(await findings(WITHOUT_LIGHT), ['warning removed-field light @ show.js']);
    });

  it('is not taken for the items of another loop, or for a namesake on another object', async () => {
    const { findings } = await reviewable(box, {
      ...SERVER,
      'Beds.vue': `
        <script>
        export default { methods: { async load() { this.beds = ${FETCH}; } } };
        </script>
        <template>
          <li v-for="it in beds">{{ it.id }}</li>
          <li v-for="it in lamps">{{ it.light }}</li>
          <li v-for="it in garden.beds">{{ it.light }}</li>
        </template>
      `,
    });
    assert.deepEqual(await findings(WITHOUT_LIGHT), []);
  });
});
