import assert from 'node:assert/strict';
import { indexed, manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('a function for Deno', () => {
  const box = useSandbox();

  it('has its libraries read from a URL, and its chains explained', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('react'),
      'supabase/migrations/1.sql': 'CREATE TABLE hives (id int); CREATE TABLE frames (id int);',
      'notes.ts': 'export function update() {}',
      'supabase/functions/merge/index.ts': `
        import { Kysely } from 'https://esm.sh/kysely@0.27.2';
        import { createClient } from 'https://esm.sh/@supabase/supabase-js@2';

        Deno.serve(async () => {
          await new Kysely({}).deleteFrom('frames').execute();
          await createClient()
            .from('hives')
            .update({ id: 1 });
        });
      `,
      'supabase/functions/join/index.ts': `
        import { createClient } from 'jsr:@supabase/supabase-js@2';

        Deno.serve(() => createClient().auth.admin.createUser({}));
      `,
    });
    const traceOf = async (name) => {
      const { items, complete } = await engine.run('trace', { target: `ANY /functions/v1/${name}/{path*}` });
      return [items.map(({ steps }) => steps.at(-1).name).sort(), complete];
    };
    assert.deepEqual(await traceOf('merge'), [['frames', 'hives'], true]);
    assert.deepEqual(await traceOf('join'), [[], false]);
  });
});
