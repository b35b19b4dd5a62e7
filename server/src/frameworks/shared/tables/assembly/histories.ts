import { splitFileKey } from '../../../../model/ids';
import { remembered } from '../../../../model/list-map';
import { compareLocations, compareText } from '../../../../text/order';
import { type AssemblyInput, findingsOf } from '../../assembly-input';
import type { RevisionFinding, StepsFinding } from '../findings';
import { historyOf, isMigration, isUndoing, replayKey } from '../migrations/paths';
import { Replay, type ReplayedTable, type Script } from './replay';

/**
 * The tables that each history of migrations, in SQL or in code, leaves behind. In the repositories that have models,
 * code outside migrations does not count: what it creates there is a scratch table or another database's. Nor
 * do Python's migrations, which only repeat the models.
 */
export function migratedTables(input: AssemblyInput, modelled: ReadonlySet<string>): ReplayedTable[] {
  return replayed(
    input,
    ({ repo, path, isByModel }) => !isByModel && ((isMigration(path) && !path.endsWith('.py')) || !modelled.has(repo)),
  );
}

/** The tables that the SQL files, and the steps in code that count, leave behind. */
export function replayed(input: AssemblyInput, counts: (steps: StepsFinding) => boolean): ReplayedTable[] {
  const scripts: (Script & { line: number })[] = [
    ...Array.from(input.schemas, ([key, { steps = [] }]) => ({
      ...splitFileKey(key),
      line: 0,
      framework: 'sql',
      steps,
    })),
    ...findingsOf<StepsFinding>(input, 'migration-steps').filter(counts),
  ];
  const revisions = revisionPaths(findingsOf<RevisionFinding>(input, 'migration-revision'));
  const pathOf = ({ repo, path }: Script): string => revisions.get(`${repo}:${path}`) ?? path;
  const ordered = scripts
    .filter(({ path, steps }) => steps.length > 0 && !isUndoing(path))
    .map((script) => ({ script, key: replayKey(pathOf(script)) }))
    .sort((a, b) => compareText(a.key, b.key) || compareLocations(a.script, b.script))
    .map(({ script }) => script);
  const histories = new Map<string, Replay>();
  const run = (script: Script, startingPoints: Replay[]): void => {
    const name = `${script.repo}:${historyOf(pathOf(script))}`;
    remembered(histories, name, () => new Replay(startingPoints)).run(script);
  };
  // Migrations may alter the tables that a schema file, or code outside their folder, has created.
  for (const script of ordered.filter((it) => !isMigration(pathOf(it)))) run(script, []);
  const schemas = [...histories];
  for (const script of ordered.filter((it) => isMigration(pathOf(it)))) run(script, inRepository(schemas, script.repo));
  const migrations = [...histories].slice(schemas.length);
  for (const repo of new Set(ordered.map((it) => it.repo))) {
    const neighbours = inRepository(migrations, repo);
    for (const history of neighbours) history.alterTablesOf(neighbours);
  }
  return [...histories.values()].flatMap(({ tables }) => tables);
}

function inRepository(histories: readonly [name: string, history: Replay][], repo: string): Replay[] {
  return histories.flatMap(([name, history]) => (name.startsWith(`${repo}:`) ? history : []));
}

/** For each revision, the path that it would have in a folder of numbered migrations. */
function revisionPaths(revisions: RevisionFinding[]): Map<string, string> {
  const byId = new Map(revisions.map((it) => [`${it.repo}:${it.id}`, it]));
  const depths = new Map<RevisionFinding, number>();
  const depthOf = (revision: RevisionFinding): number => {
    if (!depths.has(revision)) {
      depths.set(revision, 0);
      const earlier = revision.after.flatMap((id) => byId.get(`${revision.repo}:${id}`) ?? []);
      depths.set(revision, 1 + Math.max(0, ...earlier.map(depthOf)));
    }
    return depths.get(revision) ?? 0;
  };
  return new Map(
    revisions.map((it) => [
      `${it.repo}:${it.path}`,
      it.path.replace(/[^/]*$/, (name) => `migrations/${depthOf(it)}-${name}`),
    ]),
  );
}
