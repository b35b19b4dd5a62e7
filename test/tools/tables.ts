import { assembleTables } from '../../server/src/frameworks/shared/tables/assemble';
import { FRAMEWORKS } from '../../server/src/frameworks';
import { Codebase } from '../../server/src/graph/codebase';
import { linkFile } from '../../server/src/graph/linker/link-file';
import * as prisma from '../../server/src/languages/prisma/parser';
import * as python from '../../server/src/languages/python/parser';
import * as sql from '../../server/src/languages/sql/parser';
import * as typescript from '../../server/src/languages/typescript/parser';

const LANGUAGES = { py: python, sql, prisma, ts: typescript, tsx: typescript, js: typescript };

/** Parses, links and assembles files in memory, with every framework of their language active. */
export async function tablesOf(files, packages = []) {
  const facts = new Map();
  for (const path of Object.keys(files).sort()) {
    const parser = await LANGUAGES[path.split('.').at(-1)]?.loadParser();
    facts.set(`app:${path}`, parser?.parse(path, files[path]) ?? {});
  }
  const codebase = new Codebase({
    repositories: [{ id: 'app', root: '/app' }],
    packages,
    env: {},
    rules: [],
    has: (key) => facts.has(key),
    keys: () => facts.keys(),
    read: (_repo, path) => files[path],
    code: (key) => facts.get(key)?.code,
  });
  const findings = new Map();
  const schemas = new Map();
  for (const [key, { schema }] of facts) {
    const file = codebase.file(key);
    const active = FRAMEWORKS.filter(({ language }) => language === 'any' || language === file?.semantics.name);
    if (file) findings.set(key, JSON.parse(JSON.stringify(linkFile(codebase, file, active, FRAMEWORKS).findings)));
    if (schema) schemas.set(key, schema);
  }
  const { tables, edges } = assembleTables({ findings, schemas, packages }, FRAMEWORKS);
  const describeColumn = ({ name, references: to }) =>
    to ? `${name}>${to.table}${to.column ? `.${to.column}` : ''}` : name;
  const describeEdge = ({ from, kind, to, certainty }) =>
    `${from.split('#')[1]} ${kind} ${to.split(':')[2]}${certainty === 'static' ? '' : '?'}`;
  return {
    tables,
    edges,
    /** `id author_id>users.id`, by table. */
    columns: Object.fromEntries(tables.map(({ name, columns }) => [name, columns.map(describeColumn).join(' ')])),
    /** `list reads users`, with a `?` where it is inferred. */
    uses: [...new Set(edges.map(describeEdge))].sort(),
  };
}
