import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a function that NestJS provides for a token', () => {
  const box = useSandbox();

  it('is called by the classes that are injected with it', async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('@nestjs/common'),
      'garden.ts': `
        import { Inject, Injectable } from '@nestjs/common';

        @Injectable()
        export class Garden {
          constructor(@Inject('WATER') private readonly pour: () => void) {}

          tend() {
            this.pour();
          }
        }
      `,
      'providers.ts': `
        function sprinkle() {}

        export const providers = [{ provide: 'WATER', useValue: sprinkle }];
      `,
    });
    assert.ok((await callers('sprinkle')).includes('garden.ts:8?'));
  });
});
