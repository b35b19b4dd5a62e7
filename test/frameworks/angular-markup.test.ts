import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { indexedAsWritten } from '../tools/spellings';

describe("Angular's markup", () => {
  const box = useSandbox();

  it('uses components, directives and pipes by the names that they declare', async () => {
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
    const usersOf = async (target: string) => {
      const { items } = await engine.run('callers', { target });
      return items.map(({ path, line }) => `${path}:${line}`).sort();
    };

    assert.deepEqual(await usersOf('Gauge'), ['shed.ts:3', 'yard.component.html:1']);
    assert.deepEqual(await usersOf('Tip'), ['yard.component.html:2']);
    assert.deepEqual(await usersOf('Grams.transform'), ['yard.component.html:2']);
    assert.deepEqual(await usersOf('Shed'), []);
  });
});
