import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a setting that a script declares', () => {
  const box = useSandbox();

  it('is missed where its dotted name is still looked up', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@nestjs/config'),
      'src/scale.config.ts': `
        import { registerAs } from '@nestjs/config';

        export default registerAs('scale', () => ({ unit: 'kg', spare: 1 }));
      `,
      'src/config/configuration.ts': 'export default () => ({ hives: { limit: 9 } });',
      'src/weigh.ts': `
        export const unitOf = (config) => config.getOrThrow<string>('scale.unit');
        export const limitOf = (configService) => configService.get('hives.limit');
      `,
    });
    const lost = (subject) => [`warning broken-reference ${subject} @ src/weigh.ts`];
    assert.deepEqual(await findings({ 'src/scale.config.ts': ['unit', 'measure'] }), lost('scale.unit'));
    assert.deepEqual(await findings({ 'src/config/configuration.ts': ['limit', 'most'] }), lost('hives.limit'));
    assert.deepEqual(await findings({ 'src/scale.config.ts': ['spare', 'extra'] }), []);
  });
});
