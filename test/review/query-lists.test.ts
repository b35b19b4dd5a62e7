import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe("a reply that is read through TanStack Query's other doors", () => {
  const box = useSandbox();

  it('is followed through a list of queries, and through the client', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express', 'react', '@tanstack/react-query'),
      'server.js': `
        const app = require('express')();

        app.get('/api/kiln', (req, res) => res.json({ cone: 6, heat: 1200 }));
        app.get('/api/wheel', (req, res) => res.json({ cone: 'none' }));
      `,
      'web/queries.js': `
        import { queryOptions } from '@tanstack/react-query';

        export const kilnQuery = () =>
          queryOptions({ queryKey: ['kiln'], queryFn: () => fetch('/api/kiln').then((it) => it.json()) });
        export const wheelQuery = () =>
          queryOptions({ queryKey: ['wheel'], queryFn: () => fetch('/api/wheel').then((it) => it.json()) });
      `,
      'web/Studio.jsx': `
        import { useQueries } from '@tanstack/react-query';
        import { kilnQuery, wheelQuery } from './queries';

        export function Studio() {
          const [kiln, wheel] = useQueries({ queries: [kilnQuery(), wheelQuery()] });
          return <p title={wheel.data.name}>{kiln.data.cone}</p>;
        }
      `,
      'web/loader.js': `
        import { kilnQuery } from './queries';

        export async function loadHeat({ queryClient }) {
          const kiln = await queryClient.ensureQueryData(kilnQuery());
          return kiln.heat;
        }
      `,
    });
    assert.deepEqual(await findings({ 'server.js': ['cone: 6, heat: 1200', 'grade: 6, degrees: 1200'] }), [
      'error removed-field cone @ web/Studio.jsx',
      'error removed-field heat @ web/loader.js',
    ]);
    assert.deepEqual(await findings({ 'server.js': ["cone: 'none'", "grade: 'none'"] }), []);
  });
});
