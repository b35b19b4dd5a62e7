import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { indexedAsWritten } from '../tools/spellings';

const FILES = {
  'package.json': manifest('@angular/core', 'vue'),
  'farm/models.py': `
    class Hive:
        @property
        def heavy(self):
            return True

        def swarm(self): ...
  `,
  'farm/templates/hive.html': '{% if hive.heavy %}They may swarm.{% endif %} {{ 4|pounds }}',
  'farm/templatetags/weights.py': `
    from django import template

    register = template.Library()

    @register.filter
    def pounds(grams): ...
  `,
  'web/gauge.ts': `
    import { Component } from '@angular/core';

    @Component({ selector: 'app-gauge', template: '<button [action]="tare"></button>' })
    export class Gauge {
      tare() {}
    }
  `,
  'web/yard.ts': `
    import { Component } from '@angular/core';

    @Component({ selector: 'app-yard', templateUrl: './views/yard.html' })
    export class Yard {
      mow() {}
    }
  `,
  'web/views/yard.html': '<button (click)="mow()"></button>',
  'web/smoker.js': 'export default { methods: { puff() {} } };',
  'web/Keeper.vue': `
    <script>
    import smoker from './smoker';

    export default { mixins: [smoker] };
    </script>
    <template><button @click="puff" /></template>
  `,
  'helpers.js': 'export function shout() {}\nexport function slug() {}\nexport function toggle() {}',
  'Chart.jsx': 'export const Chart = () => null;',
  'docs/yield.mdx': "import { Chart } from '../Chart';\n\n<Chart />",
  'jobs/spin.js': 'console.log(1);',
  'jobs/start.js': "require('child_process').fork(`${__dirname}/spin.js`);",
  'views/jar.hbs': '{{shout name}}',
  'views/jar.ejs': '<%= slug(name) %>',
  'public/index.html': '<button onclick="toggle()">A slug (or a snail)</button>',
};

const SPELLED_IN = {
  heavy: ['farm/templates/hive.html'],
  swarm: [],
  pounds: [],
  tare: ['web/gauge.ts'],
  mow: ['web/views/yard.html'],
  puff: ['web/Keeper.vue'],
  shout: ['views/jar.hbs'],
  slug: ['views/jar.ejs'],
  toggle: ['public/index.html'],
  'Chart.jsx#Chart': ['docs/yield.mdx'],
  'jobs/spin.js': ['jobs/start.js'],
};

describe('a name in markup, or a script path, that no link explains', () => {
  const box = useSandbox();

  it('is a blind spot of its callers, unless it is plain text', async () => {
    const engine = await indexedAsWritten(box, FILES);
    const found = {};
    for (const target of Object.keys(SPELLED_IN)) {
      const { blindSpots } = await engine.run('callers', { target });
      found[target] = blindSpots.filter(({ message }) => message.includes('is spelled here')).map(({ path }) => path);
    }

    assert.deepEqual(found, SPELLED_IN);
  });
});
