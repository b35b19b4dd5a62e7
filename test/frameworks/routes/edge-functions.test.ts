import assert from 'node:assert/strict';
import { reviewable } from '../../review/reviewing';
import { manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

const FUNCTION = `
  Deno.serve(async (req) => {
    if (!req.headers.get('Authorization')) return new Response('', { status: 401 });
    return new Response('watered');
  });
`;
const FILES = {
  'package.json': manifest('@supabase/supabase-js'),
  'supabase/functions/water/index.ts': FUNCTION,
  'src/beds.ts': `
    import { createClient } from '@supabase/supabase-js';

    const supabase = createClient('http://localhost', 'key');

    export const water = () => supabase.functions.invoke('water', { body: {} });
  `,
};

describe("Supabase's Edge Functions", () => {
  const box = useSandbox();

  it('are routes under the names of their folders', async () => {
    const { engine } = await reviewable(box, FILES);
    const { items } = await engine.run('routes', {});
    assert.deepEqual(
      items.map(({ name, guards }) => [name, guards]),
      [['ANY /functions/v1/water/{path*}', ['own check']]],
    );
  });

  it('break their callers when they are renamed', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(
      await findings({ 'supabase/functions/water': null, 'supabase/functions/soak/index.ts': FUNCTION }),
      ['error broken-request ANY /functions/v1/water/{path*} @ src/beds.ts'],
    );
  });
});
