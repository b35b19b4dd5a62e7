import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { indexedAsWritten } from '../tools/spellings';

async function usersOf(engine, target) {
  const { items } = await engine.run('callers', { target });
  return items.map(({ path, line }) => `${path}:${line}`).sort();
}

describe('markup', () => {
  const box = useSandbox();

  it('uses the components, directives and pipes of Angular by the names that they declare', async () => {
    const engine = await indexedAsWritten(box, {
      'package.json': manifest('@angular/core'),
      'parts.ts': `
        import { Component, Directive, Pipe } from '@angular/core';

        @Component({ selector: 'app-gauge, app-scale', template: '<meter></meter>' })
        export class Gauge {}

        @Directive({ selector: 'button[appTip]' })
        export class Tip {}

        @Pipe({ name: 'grams' })
        export class Grams {
          transform(weight: number) {
            return weight + ' g';
          }
        }
      `,
      'yard.component.html': `
        <app-scale></app-scale>
        <button [appTip]="hint">{{ weight | grams }}</button>
      `,
      'shed.ts': `
        import { Component } from '@angular/core';

        @Component({ selector: 'app-shed', template: '<app-gauge />' })
        export class Shed {}
      `,
    });

    assert.deepEqual(await usersOf(engine, 'Gauge'), ['shed.ts:3', 'yard.component.html:1']);
    assert.deepEqual(await usersOf(engine, 'Tip'), ['yard.component.html:2']);
    assert.deepEqual(await usersOf(engine, 'Grams.transform'), ['yard.component.html:2']);
    assert.deepEqual(await usersOf(engine, 'Shed'), []);
  });

  it('uses the global components of Vue, and custom elements', async () => {
    const engine = await indexedAsWritten(box, {
      'package.json': manifest('vue', 'lit'),
      'Jar.vue': '<template><b /></template>',
      'Shelf.vue': '<template><HoneyJar /></template>',
      'main.ts': `
        import { customElement } from 'lit/decorators.js';
        import { createApp } from 'vue';
        import Jar from './Jar.vue';

        createApp({}).component('honey-jar', Jar);

        class Clock extends HTMLElement {}
        window.customElements.define('wall-clock', Clock);

        @customElement('rain-gauge')
        class Gauge extends HTMLElement {}
      `,
      'index.html': '<wall-clock></wall-clock>\n<rain-gauge></rain-gauge>',
    });

    assert.deepEqual(await usersOf(engine, 'Jar.vue'), ['Shelf.vue:1', 'main.ts:3', 'main.ts:5']);
    assert.deepEqual(await usersOf(engine, 'Clock'), ['index.html:1', 'main.ts:8']);
    assert.deepEqual(await usersOf(engine, 'Gauge'), ['index.html:2']);
  });

  it('uses the actions, transitions and stores of Svelte', async () => {
    const engine = await indexedAsWritten(box, {
      'parts.js': `
        export function tip(node) {}
        export function fade(node) {}
        export const jars = { subscribe() {} };
      `,
      'Shelf.svelte': `
        <script>import { fade, jars, tip } from './parts.js';</script>
        <p use:tip>A shelf</p>
        <p transition:fade={{ delay: 1 }}>It holds</p>
        <p>{$jars}</p>
      `,
    });

    assert.deepEqual(await usersOf(engine, 'tip'), ['Shelf.svelte:2']);
    assert.deepEqual(await usersOf(engine, 'fade'), ['Shelf.svelte:3']);
    assert.deepEqual(await usersOf(engine, 'jars'), ['Shelf.svelte:4']);
  });
});
