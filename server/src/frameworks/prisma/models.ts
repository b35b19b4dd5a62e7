import { type FileKey, locationOf, splitFileKey, symbolId } from '../../model/ids';
import type { PrismaField, PrismaModel, SchemaFacts } from '../../model/schema-facts';
import { type Model, type ModelColumn, type Ref, type Relation, tableRef } from '../shared/tables/findings';
import { lowerFirst } from '../shared/tables/naming';

/** By the name that the client has for it. */
export function prismaRef(model: string): Ref {
  return `prisma:${lowerFirst(model)}`;
}

interface Declared {
  key: FileKey;
  model: PrismaModel;
}

/** The models of every schema. A schema may be spread over files, so a type is looked up in the whole repository. */
export function prismaModels(schemas: ReadonlyMap<FileKey, SchemaFacts>): { models: Model[]; relations: Relation[] } {
  const declared = [...schemas].flatMap(([key, { models = [] }]) => models.map((model) => ({ key, model })));
  const byName = new Map<string, PrismaModel>();
  for (const { key, model } of declared) {
    byName.set(`${splitFileKey(key).repo} ${model.name}`, model).set(`${key} ${model.name}`, model);
  }
  const models: Model[] = [];
  const relations: Relation[] = [];
  for (const { key, model } of declared.filter((it) => !it.model.view)) {
    const { repo } = splitFileKey(key);
    const targetOf = ({ type }: PrismaField): PrismaModel | undefined =>
      byName.get(`${key} ${type}`) ?? byName.get(`${repo} ${type}`);
    const columns = model.fields
      .filter((field) => !targetOf(field))
      .map((field) => columnOf({ key, model }, field, targetOf));
    const from = prismaRef(model.name);
    const symbol = symbolId(key, model.name);
    models.push({
      ...locationOf(key, model.line),
      framework: 'prisma',
      table: model.table,
      isComplete: true,
      // The Python client writes a model's name in lower case.
      refs: [from, prismaRef(model.name.toLowerCase())],
      symbol,
      columns,
    });
    for (const field of model.fields) {
      const target = targetOf(field);
      if (!target) continue;
      const join = joinTable({ key, model }, field, target);
      if (join) models.push(join);
      // To set what a row belongs to writes that row's own key.
      const keyHolder = field.relation?.fields.length ? from : join && tableRef(join.table);
      relations.push({ repo, from, name: field.name, to: prismaRef(target.name), join: keyHolder });
    }
  }
  return { models, relations };
}

function columnOf(
  { key, model }: Declared,
  field: PrismaField,
  targetOf: (field: PrismaField) => PrismaModel | undefined,
): ModelColumn {
  const owner = model.fields.find(({ relation }) => relation?.fields.includes(field.name));
  const target = owner && targetOf(owner);
  const referenced = owner?.relation?.references[owner.relation.fields.indexOf(field.name)];
  return {
    name: field.column,
    field: field.name,
    ...locationOf(key, field.line),
    type: field.list ? `${field.type}[]` : field.type,
    primary: field.primary,
    unique: field.unique,
    nullable: field.optional ?? false,
    cascades: owner?.relation?.cascades,
    target: target && {
      ref: tableRef(target.table),
      column: target.fields.find(({ name }) => name === referenced)?.column,
    },
  };
}

/** Two lists that name no fields make the table `_AToB`, with the columns `A` and `B`. */
function joinTable({ key, model }: Declared, field: PrismaField, target: PrismaModel): Model | undefined {
  const isBareList = ({ list, relation }: PrismaField): boolean => Boolean(list) && !relation?.fields.length;
  const isOpposite = (other: PrismaField): boolean =>
    other !== field && other.type === model.name && other.relation?.name === field.relation?.name;
  if (!isBareList(field) || !target.fields.filter(isOpposite).some(isBareList)) return undefined;
  const sides = model.name <= target.name ? [model, target] : [target, model];
  const place = locationOf(key, field.line);
  const columns = sides.map(({ table }, at) => ({
    name: at ? 'B' : 'A',
    ...place,
    nullable: false,
    target: { ref: tableRef(table) },
  }));
  const table = `_${field.relation?.name ?? sides.map(({ name }) => name).join('To')}`;
  return { ...place, framework: 'prisma', table, refs: [], columns };
}
