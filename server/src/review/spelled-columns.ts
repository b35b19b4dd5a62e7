import type { BlindSpot } from '../coverage/blind-spot';
import { spelledSpot } from '../coverage/spellings';
import { accessOf } from '../model/edge-kinds';
import { keyOf, lineKeyOf, type Location } from '../model/ids';
import type { ReviewFinding } from '../model/review';
import type { Table } from '../model/surface';
import { wholeWord } from '../text/patterns';
import type { Change } from './change';
import { databaseOf } from './database';
import { changedTables, droppedFields, isDropped, mayDropColumns, readsByName } from './dropped-fields';

/** Lines that still spell a dropped column, and that no finding accounts for. */
export function spelledColumns(change: Change, findings: readonly ReviewFinding[]): BlindSpot[] {
  if (!mayDropColumns(change)) return [];
  const reported = new Set(findings.flatMap((it) => [it, ...it.affected]).map(lineKeyOf));
  const asMembers = droppedFields(change).flatMap((dropped) =>
    readsByName(change, dropped).map((at) => spelledSpot('query', dropped.field, at)),
  );
  const spots = new Map([...asMembers, ...inQueryingCode(change)].map((it) => [lineKeyOf(it), it]));
  return [...spots].flatMap(([line, spot]) => (reported.has(line) ? [] : spot));
}

function inQueryingCode(change: Change): BlindSpot[] {
  const { before, after } = change;
  const [old, now] = [databaseOf(before).catalog, databaseOf(after).catalog];
  const lostByModels = droppedFields(change);
  return changedTables(change).flatMap(({ table, kept }) => {
    const dropped = table.columns.filter((column) => isDropped(change, table, column));
    if (!kept || dropped.length === 0) return [];
    const names = new Set(dropped.flatMap((column) => [column.name, old.fields.get(column) ?? column.name]));
    const isLostField = (name: string): boolean => lostByModels.some((it) => it.table === table && it.field === name);
    const isStillOf = (other: Table, name: string): boolean =>
      now.columnsNamed(other, [name]).length > 0 && !(other === kept && isLostField(name));
    const users = new Set(after.graph.incoming(kept.id).flatMap((edge) => (accessOf(edge) ? edge.from : [])));
    return [...users].flatMap((id) => {
      const user = after.index.symbol(id);
      if (!user || after.isTest(user)) return [];
      const queried = now.tables.filter((it) => after.graph.outgoing(id).some(({ to }) => to === it.id));
      const isInUser = (at: Location): boolean => at.line >= user.line && at.line <= user.endLine;
      return [...names]
        .filter((name) => !queried.some((it) => isStillOf(it, name)))
        .flatMap((name) =>
          after
            .linesMatching(keyOf(user), wholeWord(name))
            .filter(isInUser)
            .map((at) => spelledSpot('query', name, at)),
        );
    });
  });
}
