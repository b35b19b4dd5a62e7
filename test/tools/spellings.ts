import assert from 'node:assert/strict';
import { indexed } from './indexed';
import { dedented } from './questions';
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
