import {
  type Call,
  declaredMember,
  type Evaluator,
  type InstanceValue,
  is,
  itemsOf,
  known,
  optionsOf,
  type Tracer,
  type Value,
} from '../api';
import type { Use, UseFinding } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { chainOf, objectOf } from '../shared/tables/reading/chains';
import { classId } from '../shared/tables/reading/classes';
import { entriesOf } from '../shared/tables/reading/values';
import { tableOf } from './mapping';
import { relatedRows, relationshipOf } from './relationships';

/** A model's method that takes new values, often by names that only run time knows. */
const FILLS_ROW = /^(sqlmodel_update|update(_from\w*)?|populate|patch)$/;
/** A function of the project's that saves the new rows which it is given, by ways that are often too long to follow. */
const SAVES_GIVEN = /^_?((bulk|batch)_)?(add|insert|save|store|persist|upsert)(_\w+)?$/;
const CHANGES_COLLECTION = /^(append|extend|insert|add|remove|discard|pop|clear)$/;

/** To set an attribute of a loaded row writes it. That is certain where the same function commits. */
export function readChangedRows(tracer: Tracer): void {
  const { file, evaluator } = tracer;
  const module = evaluator.moduleFrame(file);
  for (const [index, { members, scope }] of isMigrationScript(file) ? [] : file.code.bindings.entries()) {
    const options = members ? optionsOf(evaluator.evaluate(index, module.frameOf(scope))) : [];
    const row = options.find((it) => is(it, 'instance') && !it.creation);
    if (!members || !is(row, 'instance') || tableOf(evaluator, row.class) === undefined) continue;
    const fields = members.map(([name]) => name).filter((name) => declaredMember(evaluator, row, name));
    const { calls, owner, line } = file.scope(scope);
    const commit = calls
      .map((at) => evaluator.callAt(module, at))
      .find(({ name }) => name === 'commit' || name === 'flush');
    const site = { ...tracer.locate(file, commit?.facts.line ?? line), from: file.idOf(owner) };
    const use = {
      ref: classId(row.class),
      fields,
      isPartial: true,
      certainty: commit ? undefined : 'inferred',
    } as const;
    if (fields.length > 0) tracer.emit<UseFinding>({ kind: 'table-use', ...site, ...use, access: 'writes' });
    for (const [name, value] of members.filter(([it]) => isRelationship(evaluator, row, it))) {
      const given = evaluator.evaluate(value, module.frameOf(scope));
      const access = [given, ...itemsOf(given)].some((it) => is(it, 'instance') && it.creation) ? 'saves' : 'joins';
      tracer.emit<UseFinding>({ kind: 'table-use', ...site, ...use, fields: [], via: [name], access });
    }
  }
}

/** `Post(tags=tags)` fills the join table when it is saved. */
export function linkedByConstructor(evaluator: Evaluator, row: Value): Use[] {
  if (!is(row, 'instance')) return [];
  const names = entriesOf(row.creation?.keywords).flatMap(([name]) =>
    isRelationship(evaluator, row, name) ? name : [],
  );
  return names.map((name) => ({ ref: classId(row.class), via: [name], access: 'joins', fields: [] }));
}

/** To set a column of `self`, or of a row from elsewhere such as `current_user`, changes it for whoever commits. */
export function readFieldsSet(tracer: Tracer): void {
  const { file, evaluator } = tracer;
  for (const { value, scope, line } of isMigrationScript(file) ? [] : (file.code.fieldsSet ?? [])) {
    if (typeof value !== 'object' || value?.kind !== 'member') continue;
    const { object, name } = value;
    const row = known(evaluator.evaluate(object, evaluator.moduleFrame(file).frameOf(scope)));
    if (!is(row, 'instance') || tableOf(evaluator, row.class) === undefined) continue;
    if (declaredMember(evaluator, row, name)?.member.symbol === undefined) continue;
    const site = { ...tracer.locate(file, line), from: file.idOf(file.scope(scope).owner) };
    const use: Use = {
      ref: classId(row.class),
      access: 'writes',
      fields: [name],
      isPartial: true,
      certainty: 'inferred',
    };
    tracer.emit<UseFinding>({ kind: 'table-use', ...site, ...use });
  }
}

/** `setattr(row, name, value)`, `form.populate_obj(row)`, `schema.load(data, instance=row)`, `row.update(values)`, and `row.related.append(other)`. */
export function changesByCall(call: Call): Use[] {
  const { name = '', evaluator } = call;
  const rowsIn = (value: Value | undefined): InstanceValue[] =>
    optionsOf(value ?? null)
      .filter((it) => is(it, 'instance'))
      .filter((it) => tableOf(evaluator, it.class) !== undefined);
  const filled = filledBy(call);
  if (filled !== undefined) {
    const loaded = rowsIn(filled).filter(({ creation }) => !creation);
    return loaded.map((row) => ({ ref: classId(row.class), access: 'writes', fields: [], certainty: 'inferred' }));
  }
  if (SAVES_GIVEN.test(name) && is(call.callee, 'function')) {
    const made = call.args.flatMap((it) => [it, ...itemsOf(it)].flatMap(rowsIn)).filter(({ creation }) => creation);
    if (made.length > 0)
      return made.map((row) => ({ ref: classId(row.class), access: 'writes', certainty: 'inferred' }));
  }
  // A dynamic relationship is a query: `pot.lids.filter_by(…).delete()`.
  const isOnQuery = name === 'delete' || name === 'update';
  const first = isOnQuery ? (chainOf(call)[0] ?? call) : call;
  const collection = isOnQuery || CHANGES_COLLECTION.test(name) ? objectOf(first.facts.callee) : undefined;
  if (typeof collection !== 'object' || collection?.kind !== 'member') return [];
  const access = isOnQuery ? 'writes' : 'links';
  return rowsIn(evaluator.evaluate(collection.object, first.frame))
    .filter((row) => isRelationship(evaluator, row, collection.name))
    .map((row) => ({ ref: classId(row.class), via: [collection.name], access, fields: [] }));
}

function filledBy(call: Call): Value | undefined {
  const { name = '' } = call;
  if (/^(setattr|populate_obj|flag_modified)$/.test(name)) return call.at(0);
  if (name === 'load') return call.argument('instance');
  return FILLS_ROW.test(name) ? call.receiver : undefined;
}

function isRelationship(evaluator: Evaluator, row: InstanceValue, name: string): boolean {
  const declared = declaredMember(evaluator, row, name);
  // Another model's `backref` may have made it.
  return (declared ? relationshipOf(evaluator, declared) : relatedRows(evaluator, row, name)) !== undefined;
}
