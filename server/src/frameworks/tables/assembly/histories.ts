import { splitFileKey } from '../../../model/ids';
import { type AssemblyInput, findingsOf } from '../../framework';
import type { StepsFinding } from '../findings';
import { historyOf, isMigration, isUndoing, replayKey } from '../migrations/paths';
import { Replay, type ReplayedTable, type Script } from './replay';

/**
 * The tables that each history of migrations, in SQL or in code, leaves behind. In the repositories that have models,
 * code outside migrations does not count: what it creates there is a scratch table or another database's. Nor
 * do Python's migrations, of which we would see only the parts that are written in SQL.
 */
export function migratedTables(input: AssemblyInput, modelled: ReadonlySet<string>): ReplayedTable[] {
  const scripts: (Script & { line: number })[] = [
    ...Array.from(input.schemas, ([key, { steps = [] }]) => ({
      ...splitFileKey(key),
      line: 0,
      framework: 'sql',
      steps,
    })),
    ...findingsOf<StepsFinding>(input, 'migration-steps').filter(
      ({ repo, path }) => (isMigration(path) && !path.endsWith('.py')) || !modelled.has(repo),
    ),
  ];
  const ordered = scripts
    .filter(({ path, steps }) => steps.length > 0 && !isUndoing(path))
    .map((script) => ({ script, key: replayKey(script.path) }))
    .sort((a, b) => (a.key === b.key ? a.script.line - b.script.line : a.key < b.key ? -1 : 1));
  const histories = new Map<string, Replay>();
  for (const { script } of ordered) {
    const name = `${script.repo}:${historyOf(script.path)}`;
    const replay = histories.get(name) ?? new Replay();
    histories.set(name, replay);
    replay.run(script);
  }
  return [...histories.values()].flatMap(({ tables }) => tables);
}
