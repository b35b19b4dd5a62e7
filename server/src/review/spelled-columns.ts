import type { BlindSpot } from '../coverage/blind-spot';
import { spelledSpot } from '../coverage/spellings';
import { accessOf } from '../model/edge-kinds';
import { keyOf, lineKeyOf, type Location } from '../model/ids';
import type { ReviewFinding } from '../model/review';
import type { Table } from '../model/surface';
import { wholeWord } from '../text/patterns';
import type { Change } from './change';
import { databaseOf } from './database';

/** Lines that still spell a dropped column in code that queries its table, and that no finding accounts for. */
export function spelledColumns(change: Change, findings: readonly ReviewFinding[]): BlindSpot[] {
  const { before, after, comparison } = change;
  const reported = new Set(findings.flatMap((it) => [it, ...it.affected]).map(lineKeyOf));
  return comparison.nodes.flatMap(({ before: was, after: kept, parts }) => {
    const gone = parts.filter((part) => part.change === 'removed').map(({ name }) => name);
    if (was?.kind !== 'table' || !kept || gone.length === 0) return [];
    const [old, now] = [databaseOf(before).catalog, databaseOf(after).catalog];
    const columns = old.tables.find(({ id }) => id === was.id)?.columns.filter(({ name }) => gone.includes(name)) ?? [];
    const names = new Set(columns.flatMap((column) => [column.name, old.fields.get(column) ?? column.name]));
    const users = new Set(after.graph.incoming(kept.id).flatMap((edge) => (accessOf(edge) ? edge.from : [])));
    return [...users].flatMap((id) => {
      const user = after.index.symbol(id);
      if (!user || after.isTest(user)) return [];
      const isQueried = (table: Table): boolean => after.graph.outgoing(id).some(({ to }) => to === table.id);
      const tables = now.tables.filter(isQueried);
      const isUnexplained = (at: Location): boolean =>
        at.line >= user.line && at.line <= user.endLine && !reported.has(lineKeyOf(at));
      return [...names]
        .filter((name) => tables.every((table) => now.columnsNamed(table, [name]).length === 0))
        .flatMap((name) =>
          after
            .linesMatching(keyOf(user), wholeWord(name))
            .filter(isUnexplained)
            .map((at) => spelledSpot('query', name, at)),
        );
    });
  });
}
