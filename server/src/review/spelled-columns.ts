import { singularize } from 'inflection';
import { type BlindSpot, blindSpot } from '../coverage/blind-spot';
import { spelledSpot } from '../coverage/spellings';
import { plainField } from '../frameworks/shared/shapes/shape';
import { accessOf } from '../model/edge-kinds';
import { keyOf, lineKeyOf, type Location } from '../model/ids';
import type { ReviewFinding } from '../model/review';
import type { Table } from '../model/surface';
import { escapePattern, wholeWord } from '../text/patterns';
import type { Change } from './change';
import { databaseOf } from './database';
import {
  changedTables,
  type DroppedField,
  droppedFields,
  isDropped,
  mayDropColumns,
  readsByName,
} from './dropped-fields';

const HOLDS_FIELDS = /^(class|constant)$/;
/** What the names of a model's schemas add to its own. */
const SCHEMA_WORD =
  /^([cC]reate|[uU]pdate|[iI]nsert|[nN]ew)|(Base|Create|Update|Read|Public|Out|In|InDB|Response|Model|Form|Input|Body|Schema|Dto|DTO)+$/g;

/** Lines that still spell a dropped column, and that no finding accounts for. */
export function spelledColumns(change: Change, findings: readonly ReviewFinding[]): BlindSpot[] {
  if (!mayDropColumns(change)) return [];
  const reported = new Set(findings.flatMap((it) => [it, ...it.affected]).map(lineKeyOf));
  const asMembers = droppedFields(change).flatMap((dropped) => [
    ...readsByName(change, dropped).map((at) => spelledSpot('query', dropped.field, at)),
    ...inSchemas(change, dropped),
  ]);
  const spots = new Map([...asMembers, ...inQueryingCode(change)].map((it) => [lineKeyOf(it), it]));
  return [...spots].flatMap(([line, spot]) => (reported.has(line) ? [] : spot));
}

/** A schema that is named for a model is mostly filled from its rows, or spread into them, with no field named. */
function inSchemas({ after }: Change, { table, field }: DroppedField): BlindSpot[] {
  const model = plainField(singularize(table.name));
  const declarations = after.sourceLinesWith(field, new RegExp(String.raw`^\s+${escapePattern(field)}[?!]?:\s`));
  return declarations.flatMap((at) => {
    const holder = after.index
      .symbolsIn(keyOf(at))
      .find((it) => !it.parent && HOLDS_FIELDS.test(it.kind) && it.line <= at.line && at.line <= it.endLine);
    if (!holder || plainField(holder.name.replace(SCHEMA_WORD, '')) !== model) return [];
    const message = `${holder.name} still has ${field}, which ${table.name} has lost. Read whether rows fill it, or it fills them.`;
    return blindSpot('query', field, at, message);
  });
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
