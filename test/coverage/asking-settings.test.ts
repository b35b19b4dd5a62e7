import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe("a route that a host's schedule asks for", () => {
  const box = useSandbox();

  it('does not pass for uncalled', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('next'),
      'vercel.json': '{ "crons": [{ "path": "/api/sweep", "schedule": "0 5 * * *" }] }',
      'app/api/sweep/route.ts': 'export function GET() {}',
    });
    const { blindSpots } = await engine.run('callers', { target: 'GET /api/sweep' });
    assert.deepEqual(
      blindSpots.map(({ path }) => path),
      ['vercel.json'],
    );
  });
});
