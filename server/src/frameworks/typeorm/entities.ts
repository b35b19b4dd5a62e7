import { type Call, type ClassValue, type Evaluator, is, itemsOf, plainText, type Tracer, type Value } from '../api';
import {
  type ModelColumn,
  type ModelFinding,
  type Ref,
  type RelationFinding,
  tableRef,
} from '../shared/tables/findings';
import { camelCase, snakeCase, upperFirst } from '../shared/tables/naming';
import {
  ancestry,
  classesOf,
  classId,
  type DecoratedField,
  decoratedFields,
  type Decorators,
  decoratorsOf,
  placeOf,
} from '../shared/tables/reading/classes';
import { cascadesBy, libraryName, option, textOption, unwrapped } from '../shared/tables/reading/values';

const TYPEORM = /(^|\/)typeorm$/;
const COLUMN = /^(Primary(Generated)?|(Create|Update|Delete)Date|Version|ObjectId|TreeLevel)?Column$/;
const MAX_EMBEDDING = 4;
const TREE_COLUMNS = new Map([
  ['materialized-path', ['mpath']],
  ['nested-set', ['nsleft', 'nsright']],
]);

function ownDecorators(evaluator: Evaluator, { facts, closure }: ClassValue): Decorators {
  return decoratorsOf(evaluator, facts.decorators, closure, TYPEORM);
}

export function isEntity(evaluator: Evaluator, value: ClassValue): boolean {
  const decorators = ownDecorators(evaluator, value);
  return decorators.has('Entity') || decorators.has('ChildEntity');
}

/** A `@ChildEntity` lives in its parent's table. */
function tableOf(evaluator: Evaluator, value: ClassValue): string | undefined {
  const owner = ancestry(evaluator, value).find((layer) => ownDecorators(evaluator, layer.class).has('Entity'))?.class;
  const given = owner && ownDecorators(evaluator, owner).get('Entity')?.at(0);
  return owner && (plainText(given) ?? textOption(given, 'name') ?? snakeCase(owner.facts.name));
}

export function entitiesIn(call: Call, value: Value | undefined): ClassValue[] {
  return [value, ...itemsOf(value)].flatMap(classesOf).filter((it) => isEntity(call.evaluator, it));
}

function optionsIn(call: Call | undefined): Value | undefined {
  return call?.args.find((arg) => is(arg, 'object'));
}

function fieldsOf(evaluator: Evaluator, value: ClassValue): DecoratedField[] {
  return decoratedFields(evaluator, ancestry(evaluator, value), TYPEORM);
}

function isPrimary({ decorators }: DecoratedField): boolean {
  return [...decorators].some(
    ([name, call]) => /^(Primary|ObjectId)/.test(name) || option(optionsIn(call), 'primary') === true,
  );
}

/** The property and the column of each part of the primary key. */
function keysOf(evaluator: Evaluator, value: ClassValue | undefined): { property: string; column: string }[] {
  const keys = (value ? fieldsOf(evaluator, value) : []).filter(isPrimary).map(({ member, decorators }) => {
    const given = [...decorators].find(([name]) => COLUMN.test(name))?.[1];
    return { property: member.name, column: textOption(optionsIn(given), 'name') ?? member.name };
  });
  return keys.length > 0 ? keys : [{ property: 'id', column: 'id' }];
}

function titleCase(name: string): string {
  return upperFirst(name.toLowerCase());
}

function plainColumns(tracer: Tracer, field: DecoratedField, depth = 0): ModelColumn[] {
  const [kind, call] = [...field.decorators].find(([name]) => COLUMN.test(name)) ?? [];
  if (!kind) return [];
  const { evaluator } = tracer;
  const options = optionsIn(call);
  const [embedded] = is(call?.at(0), 'function') ? classesOf(unwrapped(evaluator, call?.at(0))) : [];
  if (embedded) {
    const prefix = option(options, 'prefix') === false ? '' : (textOption(options, 'prefix') ?? field.member.name);
    const inner =
      depth < MAX_EMBEDDING ? fieldsOf(evaluator, embedded).flatMap((it) => plainColumns(tracer, it, depth + 1)) : [];
    return inner.map((column) =>
      prefix ? { ...column, name: camelCase(prefix) + titleCase(column.name), derived: true } : column,
    );
  }
  const name = textOption(options, 'name');
  const type = option(options, 'type') ?? call?.at(0);
  return [
    {
      name: name ?? (kind === 'ObjectIdColumn' ? '_id' : field.member.name),
      derived: !name,
      ...placeOf(tracer, field),
      type: plainText(type) ?? libraryName(type) ?? field.member.typeText,
      primary: isPrimary(field) || undefined,
      nullable: option(options, 'nullable') === true || kind === 'DeleteDateColumn',
      unique: option(options, 'unique') === true || undefined,
    },
  ];
}

interface Relation {
  type: string;
  call: Call;
  target: ClassValue | undefined;
  ref: Ref;
}

function relationOf(evaluator: Evaluator, { decorators }: DecoratedField, owner: ClassValue): Relation | undefined {
  const ofTree = decorators.get('TreeParent');
  if (ofTree) return { type: 'ManyToOne', call: ofTree, target: owner, ref: classId(owner) };
  const [type, call] = [...decorators].find(([name]) => /^(One|Many)To(One|Many)$/.test(name)) ?? [];
  if (!type || !call) return undefined;
  const [target] = classesOf(unwrapped(evaluator, call.at(0)));
  return { type, call, target, ref: target ? classId(target) : `typeorm:${plainText(call.at(0))}` };
}

function joinColumns(tracer: Tracer, field: DecoratedField, { type, call, target, ref }: Relation): ModelColumn[] {
  if (type !== 'ManyToOne' && !(type === 'OneToOne' && field.decorators.has('JoinColumn'))) return [];
  const given = field.decorators.get('JoinColumn')?.at(0);
  const settings = is(given, 'array') ? itemsOf(given) : [given];
  const keys = keysOf(tracer.evaluator, target);
  const isSpelledOut = settings.some((it) => textOption(it, 'name') ?? textOption(it, 'referencedColumnName'));
  return (isSpelledOut ? settings : keys).map((_, at) => {
    const name = textOption(settings[at], 'name');
    const referenced = textOption(settings[at], 'referencedColumnName');
    return {
      name: name ?? camelCase(`${field.member.name}_${referenced ?? keys[at]?.property ?? 'id'}`),
      derived: !name,
      ...placeOf(tracer, field),
      nullable: option(optionsIn(call), 'nullable') !== false,
      cascades: cascadesBy(option(optionsIn(call), 'onDelete')),
      target: { ref, column: referenced ?? keys[at]?.column },
    };
  });
}

function joinTable(
  tracer: Tracer,
  owner: ClassValue,
  table: string,
  field: DecoratedField,
  relation: Relation,
): string | undefined {
  const { evaluator } = tracer;
  const other = relation.target && tableOf(evaluator, relation.target);
  if (!field.decorators.has('JoinTable') || !other) return undefined;
  const options = field.decorators.get('JoinTable')?.at(0);
  const place = placeOf(tracer, field);
  const side = (setting: string, of: ClassValue | undefined, ofTable: string, suffix: string): ModelColumn[] =>
    keysOf(evaluator, of).map(({ column }, at) => {
      const name = textOption(option(options, setting) ?? itemsOf(option(options, `${setting}s`))[at], 'name');
      const standard = camelCase(`${ofTable}_${column}`) + (other === table ? suffix : '');
      return {
        name: name ?? standard,
        derived: !name,
        ...place,
        primary: true,
        nullable: false,
        target: { ref: tableRef(ofTable), column },
      };
    });
  const name = textOption(options, 'name') ?? snakeCase(`${table}_${field.member.name}_${other}`);
  const columns = [
    ...side('joinColumn', owner, table, '_1'),
    ...side('inverseJoinColumn', relation.target, other, '_2'),
  ];
  tracer.emit<ModelFinding>({ kind: 'model', ...place, framework: 'typeorm', table: name, refs: [], columns });
  return name;
}

function addClosureTable(tracer: Tracer, tree: ClassValue, table: string): void {
  const place = tracer.locate(tree.file, tree.facts.line);
  const options = ownDecorators(tracer.evaluator, tree).get('Tree')?.at(1);
  const columns = keysOf(tracer.evaluator, tree).flatMap(({ property, column }) =>
    ['ancestor', 'descendant'].map((end): ModelColumn => ({
      name: `${property}_${end}`,
      ...place,
      primary: true,
      nullable: false,
      target: { ref: tableRef(table), column },
    })),
  );
  const name = `${textOption(options, 'closureTableName') ?? table}_closure`;
  tracer.emit<ModelFinding>({ kind: 'model', ...place, framework: 'typeorm', table: name, refs: [], columns });
}

function savesRelated(cascade: Value | undefined): true | undefined {
  return cascade === true || itemsOf(cascade).some((it) => it === 'insert' || it === 'update') || undefined;
}

export function readEntity(value: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const table = isEntity(evaluator, value) ? tableOf(evaluator, value) : undefined;
  if (!table) return;
  const symbol = classId(value);
  const place = tracer.locate(value.file, value.facts.line);
  const fields = fieldsOf(evaluator, value);
  const columns = fields.flatMap((field) => plainColumns(tracer, field));
  const discriminator = option(ownDecorators(evaluator, value).get('TableInheritance')?.at(0), 'column');
  const kindColumn = plainText(discriminator) ?? textOption(discriminator, 'name');
  if (kindColumn) columns.push({ name: kindColumn, ...place });
  const tree = plainText(ownDecorators(evaluator, value).get('Tree')?.at(0)) ?? '';
  columns.push(...(TREE_COLUMNS.get(tree) ?? []).map((name) => ({ name, ...place })));
  if (tree === 'closure-table') addClosureTable(tracer, value, table);
  for (const field of fields) {
    const relation = relationOf(evaluator, field, value);
    if (!relation) continue;
    columns.push(...joinColumns(tracer, field, relation));
    const join = joinTable(tracer, value, table, field, relation);
    const { name } = field.member;
    tracer.emit<RelationFinding>({
      kind: 'model-relation',
      repo: place.repo,
      from: symbol,
      name,
      to: relation.ref,
      join: join && tableRef(join),
      saves: savesRelated(option(optionsIn(relation.call), 'cascade')),
      isEager: option(optionsIn(relation.call), 'eager') === true || undefined,
    });
  }
  const refs = [symbol, `typeorm:${value.facts.name}`];
  tracer.emit<ModelFinding>({ kind: 'model', ...place, framework: 'typeorm', table, refs, symbol, columns });
}
