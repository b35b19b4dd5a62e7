import assert from 'node:assert/strict';
import { dedented, questionsAbout } from './questions';
import type { Sandbox } from './sandbox';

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
