import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const SETTINGS = {
  '@sveltejs/kit': ['svelte', (base) => ({ kit: { paths: { base } } })],
  nuxt: ['nuxt', (baseURL) => ({ app: { baseURL } })],
  astro: ['astro', (base) => ({ base })],
  '@react-router/dev': ['react-router', (basename) => ({ basename })],
} as const;

describe('the base path of an application', () => {
  const box = useSandbox();

  for (const [library, [name, settingsFor]] of Object.entries(SETTINGS))
    for (const [base, spots] of Object.entries({ '/garden': ['/garden'], '/': [] }))
      it(`is ${spots.length > 0 ? 'a' : 'no'} blind spot of the routes where ${name} has ${base}`, async () => {
        const engine = await indexed(box, {
          'web/package.json': manifest(library),
          [`web/${name}.config.js`]: `export default ${JSON.stringify(settingsFor(base))};`,
        });
        const { blindSpots } = await engine.run('routes', {});
        assert.deepEqual(
          blindSpots.map((it) => it.name),
          spots,
        );
      });
});
