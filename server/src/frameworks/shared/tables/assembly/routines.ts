import { type Location, splitFileKey } from '../../../../model/ids';
import { addToList } from '../../../../model/list-map';
import type { Routine } from '../../../../model/schema-facts';
import { compareLocations, compareText } from '../../../../text/order';
import { type AssemblyInput, findingsOf } from '../../assembly-input';
import { type Ref, routineRef, type RoutinesFinding, tableRef, type UseFinding } from '../findings';
import { isUndoing, replayKey } from '../migrations/paths';
import type { Catalog } from './catalog';

export type PlacedRoutine = Routine & Location;

/** The database's own code, as the last migration leaves it. */
export class Routines {
  private readonly byName = new Map<string, PlacedRoutine>();
  private readonly triggers = new Map<string, Routine[]>();

  constructor(
    input: AssemblyInput,
    private readonly catalog: Catalog,
  ) {
    const scripts = [
      ...[...input.schemas].flatMap(([key, { routines }]) =>
        routines ? { ...splitFileKey(key), line: 0, routines } : [],
      ),
      ...findingsOf<RoutinesFinding>(input, 'routines'),
    ].filter(({ path }) => !isUndoing(path));
    scripts.sort((a, b) => compareText(replayKey(a.path), replayKey(b.path)) || compareLocations(a, b));
    for (const { routines, repo, path, line } of scripts) {
      for (const routine of routines) {
        const renamed = this.byName.get(routine.name);
        if (renamed && routine.renamedTo) this.byName.set(routine.renamedTo, { ...renamed, name: routine.renamedTo });
        // In code, it stands at the call that is given its text.
        if (routine.isDropped) this.byName.delete(routine.name);
        else this.byName.set(routine.name, { ...routine, repo, path, line: line || routine.line });
      }
    }
    for (const routine of this.byName.values())
      if (routine.firedBy) addToList(this.triggers, tableRef(routine.firedBy.table), routine);
  }

  get all(): PlacedRoutine[] {
    return [...this.byName.values()];
  }

  /** A query names a view as it names a table. */
  named(ref: Ref): Routine | undefined {
    return this.byName.get(ref.replace(/^(table|routine):/, ''));
  }

  /** What the database does besides, for a use that names a view, calls a function or sets off a trigger. */
  setOffBy(use: UseFinding): UseFinding[] {
    if (this.byName.size === 0 || use.via?.length) return [];
    const { kind, from, repo, path, line } = use;
    const site = { kind, from, repo, path, line };
    const seen = new Set<Routine>();
    const uses = [use];
    const run = (routine: Routine | undefined, certainty: UseFinding['certainty']): void => {
      if (!routine || seen.has(routine)) return;
      seen.add(routine);
      for (const { table, access } of routine.uses) uses.push({ ...site, ref: tableRef(table), access, certainty });
      for (const name of routine.calls) uses.push({ ...site, ref: routineRef(name), access: 'reads', certainty });
    };
    for (const it of uses) {
      const tables = this.catalog.find(it.ref, repo, path);
      if (tables.length === 0) run(this.named(it.ref), it.certainty);
      const triggers =
        it.access === 'writes' ? tables.flatMap(({ name }) => this.triggers.get(tableRef(name)) ?? []) : [];
      // An insert is not told from an update, and a trigger may have a condition.
      for (const trigger of triggers)
        if (it.deletes ? trigger.firedBy?.onDelete : trigger.firedBy?.onOtherWrite) run(trigger, 'inferred');
    }
    return uses.slice(1);
  }
}
