import assert from 'node:assert/strict';
import { indexed } from './indexed';
import { dedented, questionsAbout } from './questions';
import type { Sandbox } from './sandbox';

export function indexedAsWritten(box: Sandbox, files: Record<string, string>) {
  return indexed(box, Object.fromEntries(Object.entries(files).map(([path, text]) => [path, dedented(text)])));
}

/** Each body becomes a handler by `application`, and must write its table and no other. */
export async function assertWrites(
  box: Sandbox,
  bodies: [table: string, body: string][],
  application: (bodies: string[]) => Record<string, string>,
) {
  const engine = await indexedAsWritten(box, application(bodies.map(([, body]) => body)));
  const { items: routes } = await engine.run('routes', {});
  const found = [];
  for (const [at, [, body]] of bodies.entries()) {
    const target = routes.find(({ pattern }) => pattern === `/${at}`).id;
    const { items } = await engine.run('trace', { target, access: 'write' });
    found.push([[...new Set(items.map(({ steps }) => steps.at(-1).name))].join(), body]);
  }
  assert.deepEqual(found, bodies);
}

/** Puts each statement into a function of its own at the end of `path`, and holds that all of them reach these tables. */
export async function assertEachReaches(
  box: Sandbox,
  files: Record<string, string>,
  path: string,
  statements: string[],
  expected: string,
) {
  const functionOf = (body: string, at: number) =>
    path.endsWith('.py')
      ? `def spelling${at}(request, db):\n${dedented(body).replaceAll(/^/gm, '    ')}\n`
      : `export async function spelling${at}(request) {\n${body}\n}\n`;
  const text = [dedented(files[path]), ...statements.map(functionOf)].join('\n');
  const ask = await questionsAbout(box, { ...files, [path]: text });
  const missed = [];
  for (const [at, statement] of statements.entries())
    if (!(await ask.tablesReached(`spelling${at}`)).includes(expected)) missed.push(statement);
  assert.deepEqual(missed, []);
}
