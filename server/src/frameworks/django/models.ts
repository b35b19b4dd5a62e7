import type { Location } from '../../model/ids';
import {
  type Call,
  type ClassValue,
  type Evaluator,
  externalBases,
  is,
  plainText,
  type Tracer,
  type Value,
} from '../api';
import {
  type ModelColumn,
  type ModelFinding,
  type Ref,
  type RelationFinding,
  tableRef,
} from '../shared/tables/findings';
import {
  addParentTable,
  ancestry,
  classId,
  type Field,
  fieldsOf,
  layersBeyond,
  placeOf,
} from '../shared/tables/reading/classes';
import { cascadesBy, externalsOf, libraryName } from '../shared/tables/reading/values';
import {
  appLabel,
  isConcrete,
  isModelOnlyForTypes,
  LIBRARY_COLUMNS,
  libraryParentOf,
  metaOption,
  modelBases,
} from './classes';

/** What `settings.AUTH_USER_MODEL` names: the project's own user model, or else Django's. */
const USER: Target = { ref: 'django:<user>', name: 'user', table: 'auth_user' };

interface Target {
  ref: Ref;
  /** The model's name in lower case. */
  name: string;
  table?: string;
}

interface Owner extends Target {
  table: string;
  label: string;
  defaultRelatedName?: string;
}

/** A field's call and the library class that it is, or descends from. */
function fieldOf({ evaluator }: Tracer, { member, layer }: Field): { call: Call; type: string } | undefined {
  const value = evaluator.evaluate(member.value ?? null, layer.frame);
  const call = is(value, 'instance') ? value.creation : externalsOf(value)[0]?.call;
  const types = is(value, 'instance') ? externalBases(evaluator, value).map(libraryName) : [libraryName(value)];
  const type = types.find(
    (name) =>
      /(Field|Key)$/.test(name ?? '') && !/^(GenericForeignKey|CompositePrimaryKey|ImageSpecField)$/.test(name ?? ''),
  );
  return call && type ? { call, type } : undefined;
}

function targetOf(value: Value | undefined, owner: Owner): Target {
  if (is(value, 'class')) return { ref: classId(value), name: value.facts.name.toLowerCase() };
  const written = plainText(value)?.toLowerCase();
  if (written === 'self') return owner;
  const [external] = externalsOf(value);
  const builtIn = /^django\.contrib\.(\w+)\.models$/.exec(external?.module ?? '')?.[1];
  const [name, label = builtIn ?? owner.label] =
    (written ?? (builtIn && external?.name?.toLowerCase()))?.split('.').reverse() ?? [];
  if (!name) return USER;
  return {
    ref: `django:${label}.${name}`,
    name,
    table: name === 'contenttype' ? 'django_content_type' : `${label}_${name}`,
  };
}

function emitJoinTable(tracer: Tracer, place: Location, table: string, owner: Owner, target: Target): void {
  const prefixes = owner.name === target.name ? ['from_', 'to_'] : ['', ''];
  const keys = [owner, target].map(({ ref, name, table: fallback }, at) => ({
    name: `${prefixes[at]}${name}_id`,
    ...place,
    nullable: false,
    target: { ref, table: fallback },
  }));
  const columns = [{ name: 'id', ...place, primary: true, nullable: false }, ...keys];
  tracer.emit<ModelFinding>({ kind: 'model', ...place, framework: 'django', table, refs: [], columns });
}

/** What the other model calls a relation. A field of an abstract model leaves places for its heir's names. */
function reverseName({ name, label, defaultRelatedName }: Owner, given: string | undefined, suffix: string): string {
  const written = given ?? defaultRelatedName ?? name + suffix;
  return written.replace(/%\((class|model_name)\)s/g, name).replaceAll('%(app_label)s', label);
}

/** Relations with no column and no table of their own: `GenericRelation`, and django-taggit's manager. */
function emitLooseRelation(tracer: Tracer, owner: Owner, { member, layer }: Field): void {
  const call = externalsOf(tracer.evaluator.evaluate(member.value ?? null, layer.frame))[0]?.call;
  const through = call?.name?.endsWith('TaggableManager') ? call.argument('through') : undefined;
  const related = call?.name === 'GenericRelation' ? call.argument('to', 0) : through;
  if (related === undefined) return;
  const relation = { repo: tracer.file.repo, from: owner.ref, name: member.name, to: targetOf(related, owner).ref };
  tracer.emit<RelationFinding>({ kind: 'model-relation', ...relation, cascades: true });
}

function columnsOf(tracer: Tracer, owner: Owner, field: Field): ModelColumn[] {
  const found = fieldOf(tracer, field);
  if (!found) emitLooseRelation(tracer, owner, field);
  if (!found || found.type === 'CompositePrimaryKey') return [];
  const { call, type } = found;
  const { name } = field.member;
  const place = placeOf(tracer, field);
  const isMany = /ManyToMany/.test(type);
  const target = isMany || /(Key|OneToOneField)$/.test(type) ? targetOf(call.argument('to', 0), owner) : undefined;
  const through = isMany ? call.argument('through') : undefined;
  const makesTable = isMany && through === undefined;
  const joinTable = makesTable ? (plainText(call.argument('db_table')) ?? `${owner.table}_${name}`) : undefined;
  if (target) {
    if (joinTable) emitJoinTable(tracer, place, joinTable, owner, target);
    const relation = {
      kind: 'model-relation' as const,
      repo: tracer.file.repo,
      join: through === undefined ? joinTable && tableRef(joinTable) : targetOf(through, owner).ref,
    };
    const given = plainText(call.argument('related_name'));
    const reverse = reverseName(owner, given, type.endsWith('OneToOneField') ? '' : '_set');
    const lookupName = reverseName(owner, plainText(call.argument('related_query_name')) ?? given, '');
    tracer.emit<RelationFinding>({ ...relation, from: owner.ref, name, to: target.ref });
    tracer.emit<RelationFinding>({
      ...relation,
      from: target.ref,
      name: reverse,
      to: owner.ref,
      ...(lookupName !== reverse && { lookupName }),
    });
  }
  if (isMany) return [];
  return [
    {
      name: plainText(call.argument('db_column')) ?? (target ? `${name}_id` : name),
      field: name,
      ...place,
      type,
      primary: call.argument('primary_key') === true || call.argument('parent_link') === true || undefined,
      nullable: call.argument('null') === true,
      unique: call.argument('unique') === true || type.endsWith('OneToOneField') || undefined,
      cascades: target && cascadesBy(call.argument('on_delete') ?? call.at(1)),
      target: target && { ref: target.ref, table: target.table, column: plainText(call.argument('to_field')) },
    },
  ];
}

export function tableOf(evaluator: Evaluator, model: ClassValue): string {
  return (
    // A schema can only be given in quotes: `"shop"."orders"`.
    plainText(metaOption(evaluator, model, 'db_table'))?.replace(/^.*"\."|"/g, '') ??
    `${appLabel(evaluator, model)}_${model.facts.name.toLowerCase()}`
  );
}

export function readModel(value: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  if (modelBases(evaluator, value).length === 0 || metaOption(evaluator, value, 'abstract') === true) return;
  if (isModelOnlyForTypes(evaluator, value)) return;
  const layers = ancestry(evaluator, value);
  const parents = layers
    .slice(1)
    .map((layer) => layer.class)
    .filter((it) => isConcrete(evaluator, it));
  const [parent] = parents;
  const symbol = classId(value);
  const place = tracer.locate(value.file, value.facts.line);
  const name = value.facts.name.toLowerCase();
  const label = appLabel(evaluator, value);
  const model = {
    kind: 'model' as const,
    ...place,
    framework: 'django',
    refs: [symbol, `django:${label}.${name}`],
    symbol,
  };
  if (metaOption(evaluator, value, 'proxy') === true) {
    if (parent) tracer.emit<ModelFinding>({ ...model, table: tableOf(evaluator, parent), columns: [] });
    return;
  }

  // A concrete parent keeps its fields, and those that it inherits, in its own table.
  const fields = fieldsOf(
    layersBeyond(evaluator, layers, parents),
    (it) => it.kind === 'field' && it.symbol !== undefined,
  );
  const defaultRelatedName = plainText(metaOption(evaluator, value, 'default_related_name'));
  const owner: Owner = { ref: symbol, name, label, table: tableOf(evaluator, value), defaultRelatedName };
  const bases = parent ? [] : modelBases(evaluator, value);
  const isDeclared = (column: string): boolean => fields.some(({ member }) => member.name === column);
  const provided = bases
    .flatMap((base) => LIBRARY_COLUMNS.get(base)?.split(' ') ?? [])
    .filter((it) => it && !isDeclared(it));
  const columns = [
    ...provided.map((column): ModelColumn => ({ name: column, ...place })),
    ...fields.flatMap((field) => columnsOf(tracer, owner, field)),
  ];
  if (!columns.some(({ primary }) => primary) && !isDeclared('pk')) {
    const link = parent && {
      name: `${parent.facts.name.toLowerCase()}_ptr_id`,
      cascades: true as const,
      target: { ref: classId(parent) },
    };
    const foreign = libraryParentOf(evaluator, value)?.toLowerCase();
    columns.unshift({ name: foreign ? `${foreign}_ptr_id` : 'id', ...place, primary: true, nullable: false, ...link });
  }
  if (metaOption(evaluator, value, 'order_with_respect_to') !== undefined) columns.push({ name: '_order', ...place });
  if (bases.some((base) => base.endsWith('User'))) model.refs.push(USER.ref);
  const isUnmanaged = metaOption(evaluator, value, 'managed') === false || undefined;
  tracer.emit<ModelFinding>({ ...model, table: owner.table, columns, isUnmanaged });
  if (parent) addParentTable(tracer, value, parent);
  if (!bases.includes('AbstractUser') && !bases.includes('PermissionsMixin')) return;
  for (const [field, target] of [
    ['groups', 'auth.group'],
    ['user_permissions', 'auth.permission'],
  ] as const) {
    if (isDeclared(field)) continue;
    const [table, related] = [`${owner.table}_${field}`, targetOf(target, owner)];
    emitJoinTable(tracer, place, table, owner, related);
    const relation = { repo: tracer.file.repo, from: symbol, name: field, to: related.ref, join: tableRef(table) };
    tracer.emit<RelationFinding>({ kind: 'model-relation', ...relation });
  }
}
