import assert from 'node:assert/strict';
import { indexed, manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('handlers outside the folder of pages', () => {
  const box = useSandbox();

  it('are routes where an Astro integration injects them, and a blind spot elsewhere', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('astro'),
      'src/desk/loans.ts': 'export function GET() {}',
      'src/desk/fines.ts': 'export function POST() {}',
      'src/desk/index.ts': `
        export function setUp({ injectRoute }) {
          injectRoute({ pattern: '/_desk/loans/[id]', entrypoint: resolve('./loans.ts') });
        }
      `,
    });
    const { items, blindSpots } = await engine.run('routes', {});
    assert.deepEqual(
      items.map(({ name }) => name),
      ['GET /_desk/loans/{id}'],
    );
    assert.deepEqual(
      blindSpots.map(({ path }) => path),
      ['src/desk/fines.ts'],
    );
  });
});
