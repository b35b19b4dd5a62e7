import assert from 'node:assert/strict';
import { flowsOf, manifest, python } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe('a table that is only named', () => {
  const box = useSandbox();

  it("is written by Python's drivers", async () => {
    const flows = await flowsOf(box, {
      'requirements.txt': 'flask\n',
      'schema.sql': `
        CREATE TABLE stings (id int);
        CREATE PROCEDURE purge() LANGUAGE sql AS $$ DELETE FROM stings $$;
      `,
      'app.py': python(`
        import clickhouse_connect
        import sqlalchemy as sa
        from flask import Flask, g

        app = Flask(__name__)

        @app.post("/clause")
        def clause(): g.session.execute(sa.table("stings").delete())

        @app.post("/clickhouse")
        def insert(): clickhouse_connect.get_client().insert("stings", [])

        @app.post("/copy")
        def copy(): g.cursor.copy_from(g.file, "stings")

        @app.post("/procedure")
        def call(): g.cursor.callproc("purge")
      `),
    });
    assert.deepEqual(
      flows,
      ['clause', 'clickhouse', 'copy', 'procedure'].map((it) => `POST /${it} writes stings`),
    );
  });

  it("is written through a schema that Nuxt's build provides, behind a hook, and by ClickHouse's client", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('nuxt', 'drizzle-orm'),
      'nuxt.config.ts': 'export default defineNuxtConfig({});',
      'server/db/schema.ts': `
        import { sqliteTable, text } from 'drizzle-orm/sqlite-core';

        export const hives = sqliteTable('hive', { id: text('id') });
      `,
      'server/api/hives.post.ts': `
        import { db, schema } from 'hub:db';

        export default eventHandler(() => db.insert(schema.hives).values({}));
      `,
      'server/api/swarms.post.ts': "export default eventHandler(() => useNitroApp().hooks.callHook('hive:left'));",
      'server/plugins/swarms.ts': `
        import { createClient } from '@clickhouse/client';

        export default defineNitroPlugin((nitro) => {
          nitro.hooks.hook('hive:left', () => createClient().insert({ table: 'hive', values: [] }));
          nitro.hooks.hook('render:html', () => {});
        });
      `,
    });
    assert.deepEqual(flows, [
      'POST /api/hives writes hive',
      'POST /api/swarms writes hive',
      'hive:left writes hive ← swarms.post.ts',
    ]);
  });
});
