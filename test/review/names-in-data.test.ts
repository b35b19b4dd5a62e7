import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

type Case = [name: string, edits: Edits, findings: string[]];

const PAGE = 'src/Apiary.vue';
const CARD = 'src/HiveCard.vue';
const VUE = {
  'package.json': manifest('vue', 'vue-i18n', 'express', 'config'),
  'public/bee.png': 'a drawing',
  'src/theme.css': 'main { background: url(./comb.svg); }',
  'src/comb.svg': '<svg></svg>',
  'src/locales/en.json': '{ "hive": { "title": "Hives", "jar_one": "A jar", "jar_other": "Jars", "spare": "Spare" } }',
  'src/locales/de.json': '{ "hive": { "title": "Beuten" } }',
  [CARD]: `
    <script setup lang="ts">
    defineProps<{ queenName: string }>();
    const emit = defineEmits(['swarmed']);
    </script>
    <template><b @click="emit('swarmed')">{{ queenName }}</b></template>
  `,
  [PAGE]: `
    <script setup lang="ts">
    import HiveCard from './HiveCard.vue';
    </script>
    <template>
      <img src="/bee.png" :alt="$t('hive.title')" />
      <p>{{ $t('hive.jar', 2) }}</p>
      <HiveCard
        v-if="1 > 0"
        :queen-name="'Maja'"
        @swarmed="() => {}"
      />
    </template>
  `,
  'config/default.yaml': 'scale:\n  host: localhost',
  'server.js': `
    const config = require('config');
    const app = require('express')();

    app.get('/api/weigh', (req, res) => res.send(config.get('scale.host')));
  `,
  'vercel.json': '{ "crons": [{ "path": "/api/weigh", "schedule": "0 5 * * *" }] }',
};
const OF_VUE: Case[] = [
  ['a served image', { 'public/bee.png': null }, [`warning broken-reference public/bee.png @ ${PAGE}`]],
  ["a style's image", { 'src/comb.svg': null }, ['warning broken-reference src/comb.svg @ src/theme.css']],
  [
    'an image with its use',
    { 'public/bee.png': null, 'public/wasp.png': 'wasp', [PAGE]: ['/bee.png', '/wasp.png'] },
    [],
  ],
  ['a translation', { 'src/locales/en.json': ['title', 'heading'] }, [`warning broken-reference hive.title @ ${PAGE}`]],
  ['one plural form', { 'src/locales/en.json': ['"jar_one": "A jar", ', ''] }, []],
  ['an unused translation', { 'src/locales/en.json': [', "spare": "Spare"', ''] }, []],
  ['a translation that falls back', { 'src/locales/de.json': '{}' }, []],
  ['a setting', { 'config/default.yaml': ['host', 'server'] }, ['warning broken-reference scale.host @ server.js']],
  [
    'a prop',
    { [CARD]: ['queenName', 'motherName'] },
    [`warning broken-reference queen-name @ ${PAGE}`, `warning broken-reference motherName @ ${PAGE}`],
  ],
  ['nothing, with a new optional prop', { [CARD]: ['string }', 'string; age?: number }'] }, []],
  ['an event', { [CARD]: ['swarmed', 'left'] }, [`warning broken-reference swarmed @ ${PAGE}`]],
  ['a prop with its use', { [CARD]: ['queenName', 'motherName'], [PAGE]: ['queen-name', 'mother-name'] }, []],
  [
    'a scheduled route',
    { 'server.js': ['/api/weigh', '/api/measure'] },
    ['warning broken-request GET /api/weigh @ vercel.json'],
  ],
];

const GAUGE = 'src/app/gauge.component.ts';
const ANGULAR = {
  'package.json': manifest('@angular/core'),
  [GAUGE]: `
    import { Component, Input } from '@angular/core';

    @Component({ selector: 'app-gauge', templateUrl: './gauge.component.html' })
    export class GaugeComponent {
      @Input() grams = 0;
    }
  `,
  'src/app/gauge.component.html': '<meter></meter>',
  'src/app/yard.component.ts': `
    import { Component } from '@angular/core';
    import { GaugeComponent } from './gauge.component';

    @Component({ selector: 'app-yard', imports: [GaugeComponent], templateUrl: './yard.component.html' })
    export class YardComponent {}
  `,
  'src/app/yard.component.html': '<app-gauge [grams]="40"></app-gauge>',
};
const OF_ANGULAR: Case[] = [
  [
    "a component's markup",
    { 'src/app/gauge.component.html': null },
    [`warning broken-reference src/app/gauge.component.html @ ${GAUGE}`],
  ],
  [
    'a selector',
    { [GAUGE]: ['app-gauge', 'app-meter'] },
    ['warning broken-reference app-gauge @ src/app/yard.component.html'],
  ],
  ['an input', { [GAUGE]: ['grams', 'ounces'] }, ['warning broken-reference grams @ src/app/yard.component.html']],
];

const FLASK = {
  'requirements.txt': 'flask',
  'settings.py': 'class Settings:\n    JAR_SIZE = 500',
  'app.py': `
    from flask import Flask

    app = Flask(__name__)
    app.config.from_object("settings.Settings")

    @app.get("/jar")
    def jar():
        return str(app.config["JAR_SIZE"])
  `,
};
const OF_FLASK: Case[] = [
  ["a key of Flask's settings", { 'settings.py': ['JAR_SIZE', 'POT'] }, ['warning broken-reference JAR_SIZE @ app.py']],
  [
    'a key that is now set in code',
    { 'settings.py': ['JAR_SIZE = 500', 'pass'], 'app.py': ['@app.get', 'app.config["JAR_SIZE"] = 500\n@app.get'] },
    [],
  ],
];

const NUXT = {
  'package.json': manifest('nuxt', 'pinia'),
  'nuxt.config.ts': `
    export default defineNuxtConfig({
      css: ['~/assets/main.css'],
      runtimeConfig: { public: { farmName: 'Clover' } },
    });
  `,
  'assets/main.css': 'b { color: gold; }',
  'assets/page.css': 'p { color: gold; }',
  'layouts/shop.vue': '<template><slot /></template>',
  'middleware/member.ts': `
    export default defineNuxtRouteMiddleware(() => {
      if (!useCookie('session').value) return navigateTo('/login');
    });
  `,
  'stores/basket.ts': "export const useBasket = defineStore('basket', { state: () => ({ jars: [], lids: [] }) });",
  'pages/index.vue': `
    <script setup>
    import '../assets/page.css';
    import { useBasket } from '~/stores/basket';

    definePageMeta({ layout: 'shop', middleware: ['member'] });
    const basket = useBasket();
    const config = useRuntimeConfig();
    </script>
    <template>{{ config.public.farmName }} {{ basket.jars }}</template>
  `,
};
const OF_NUXT: Case[] = [
  ['a layout', { 'layouts/shop.vue': null }, ['warning broken-reference layouts/shop.vue @ pages/index.vue']],
  [
    "a page's middleware",
    { 'middleware/member.ts': null },
    ['error lost-guard screen:/ @ pages/index.vue', 'warning broken-reference middleware/member.ts @ pages/index.vue'],
  ],
  [
    'a guard that only its code tells',
    { 'pages/index.vue': [", middleware: ['member']", ''] },
    ['error lost-guard screen:/ @ pages/index.vue'],
  ],
  ['an aliased style', { 'assets/main.css': null }, ['warning broken-reference assets/main.css @ nuxt.config.ts']],
  ['an imported style', { 'assets/page.css': null }, ['error broken-reference assets/page.css @ pages/index.vue']],
];

describe('a review of what data, markup and settings name', () => {
  const box = useSandbox();

  for (const [files, cases] of [
    [VUE, OF_VUE],
    [ANGULAR, OF_ANGULAR],
    [FLASK, OF_FLASK],
    [NUXT, OF_NUXT],
  ] as const)
    for (const [name, edits, findings] of cases)
      it(`judges the loss of ${name}`, async () =>
        assert.deepEqual(await (await reviewable(box, files)).findings(edits), findings));

  it('reads translations with a byte order mark, tabs, CRLF and comments', async () => {
    const saved = '\uFEFF// Shown on the first page\r\n{\r\n\t"hive": {\r\n\t\t"title": "Hives",\r\n\t}\r\n}\r\n';
    const project = await reviewable(box, { ...VUE, 'src/locales/en.json': saved });

    assert.deepEqual(await project.findings({ 'src/locales/en.json': ['title', 'heading'] }), [
      `warning broken-reference hive.title @ ${PAGE}`,
    ]);
  });

  it('is incomplete where a lost key of a store or of the settings is still read', async () => {
    const { engine, change } = await reviewable(box, NUXT);
    change({ 'stores/basket.ts': ['jars: [], lids', 'pots'], 'nuxt.config.ts': ['farmName', 'name'] });
    const { blindSpots } = await engine.run('review', {});

    assert.deepEqual(
      blindSpots.map(({ name, path }) => `${name} @ ${path}`),
      ['farmName @ pages/index.vue', 'jars @ pages/index.vue'],
    );
  });

  it("goes by the keys of Svelte's props, and not by their local names", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('svelte'),
      'Hive.svelte': '<script>let { queen } = $props();</script>\n<p>{queen}</p>',
      'Apiary.svelte': '<script>import Hive from "./Hive.svelte";</script>\n<Hive queen="old" />',
    });
    assert.deepEqual(await findings({ 'Hive.svelte': ['{ queen }', '{ mother: queen }'] }), [
      'warning broken-reference queen @ Apiary.svelte',
    ]);
    assert.deepEqual(await findings({ 'Hive.svelte': ['{ queen }', '{ queen: mother }', '{queen}', '{mother}'] }), []);
  });
});
