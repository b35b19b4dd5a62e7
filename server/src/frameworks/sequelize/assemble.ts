import { pluralize, singularize, underscore } from 'inflection';
import { type AssemblyInput, findingsOf } from '../shared/assembly-input';
import type { Model, Ref, Relation } from '../shared/tables/findings';
import { upperFirst } from '../shared/tables/naming';
import {
  type AssociationFinding,
  type Attribute,
  type DefaultsFinding,
  type DefinitionFinding,
  relationName,
  sequelizeRef,
} from './findings';

type Definition = Omit<DefinitionFinding, 'kind'> & { isJoin?: boolean };

function refsOf({ name, symbol, rowType }: Definition): Ref[] {
  return [symbol, sequelizeRef(name), rowType].filter((it) => it !== undefined);
}

/** Models, once the connection's defaults and the associations, which other files may hold, have had their say. */
export function sequelizeModels(input: AssemblyInput): { models: Model[]; relations: Relation[] } {
  const allDefaults = findingsOf<DefaultsFinding>(input, 'sequelize-defaults');
  const defaultsIn = (repo: string): Definition['options'] => allDefaults.find((it) => it.repo === repo)?.options ?? {};
  const definitions: Definition[] = findingsOf<DefinitionFinding>(input, 'sequelize-model').map((it) => ({
    ...it,
    attributes: it.attributes.map((attribute) => ({ ...attribute })),
    options: { ...defaultsIn(it.repo), ...it.options },
  }));
  const associations = findingsOf<AssociationFinding>(input, 'sequelize-association');
  const relations: Relation[] = [];
  for (const association of associations) {
    const { repo, path, line, type, through } = association;
    const find = (ref: Ref): Definition | undefined =>
      definitions.find((it) => it.repo === repo && refsOf(it).includes(ref));
    const [source, target] = [find(association.source), find(association.target)];
    if (!source || !target) continue;
    relations.push(relationOf(association, target));
    const alias = association.as && singularize(association.as);
    if (type === 'belongsTo') addKey(source, target, association, association.as);
    else if (type !== 'belongsToMany')
      addKey(target, source, association, type === 'hasOne' ? association.as : undefined);
    else if (through) {
      let join = find(through.ref);
      if (!join && through.name) {
        const { underscored, timestamps, createdAt, updatedAt } = source.options;
        const options = {
          underscored,
          createdAt,
          updatedAt,
          timestamps: association.timestamps ?? timestamps,
          tableName: through.name,
        };
        definitions.push((join = { repo, path, line, name: through.name, attributes: [], options }));
      }
      if (!join) continue;
      join.isJoin = true;
      // Each side of a pair names its own key, or the other's.
      const pair = associations.find(
        (it) =>
          it !== association &&
          it.through?.ref === through.ref &&
          find(it.source) === target &&
          find(it.target) === source,
      );
      addKey(join, source, { ...association, foreignKey: association.foreignKey ?? pair?.otherKey });
      addKey(
        join,
        target,
        { ...association, foreignKey: association.otherKey ?? pair?.foreignKey, field: undefined },
        source === target ? alias : undefined,
      );
    }
  }
  return { models: definitions.map(modelOf), relations };
}

/** To set what a row belongs to writes that row's own key. */
function relationOf(
  { repo, type, source, target, through, as, property }: AssociationFinding,
  model: Definition,
): Relation {
  const join = type === 'belongsTo' ? source : through?.ref;
  return { repo, from: source, name: relationName(property ?? as ?? model.name), to: target, join };
}

function addKey(holder: Definition, target: Definition, association: AssociationFinding, alias?: string): void {
  const { repo, path, line, foreignKey, field, cascades } = association;
  const primary = target.attributes.find((it) => it.primary);
  const name = foreignKey ?? camelize(`${alias ?? singularize(target.name)}_${primary?.name ?? 'id'}`);
  const reference = { ref: refsOf(target)[0] ?? '' };
  const known = holder.attributes.find((it) => it.name === name || it.field === name);
  if (known) {
    known.target ??= reference;
    known.cascades ??= cascades;
    return;
  }
  if (!foreignKey && holder.isJoin && holder.attributes.some((it) => it.target?.ref === reference.ref) && !alias)
    return;
  holder.attributes.push({
    name,
    repo,
    path,
    line,
    field,
    type: primary?.type,
    target: reference,
    cascades,
    derived: !foreignKey,
  });
}

function camelize(name: string): string {
  return name.replace(/[-_\s]+(.)/g, (_, letter: string) => upperFirst(letter));
}

function modelOf(definition: Definition): Model {
  const { repo, path, line, name, symbol, options, attributes, isJoin } = definition;
  // Sequelize parts every capital: `userID` is `user_i_d`.
  const cased = (text: string): string => (options.underscored ? underscore(text) : text);
  const implicit = (column: string, traits: Partial<Attribute>): Attribute[] =>
    attributes.some((it) => it.name === column) ? [] : [{ name: column, repo, path, line, ...traits }];
  const named = (setting: string | boolean | undefined, standard: string, type: string): Attribute[] =>
    setting === false ? [] : implicit(typeof setting === 'string' ? setting : standard, { type });
  const hasTimestamps = options.timestamps !== false;
  const all = [
    ...(isJoin || attributes.some((it) => it.primary)
      ? []
      : implicit('id', { type: 'INTEGER', primary: true, nullable: false })),
    ...attributes,
    ...named(hasTimestamps && options.createdAt, 'createdAt', 'DATE'),
    ...named(hasTimestamps && options.updatedAt, 'updatedAt', 'DATE'),
    ...named(hasTimestamps && Boolean(options.paranoid) && options.deletedAt, 'deletedAt', 'DATE'),
    ...named(options.version ?? false, 'version', 'INTEGER'),
  ];
  const columns = all.flatMap(({ field, virtual, ...column }) =>
    virtual ? [] : { ...column, name: field ?? cased(column.name), derived: !field },
  );
  const table = options.tableName ?? (options.freezeTableName ? name : cased(pluralize(name)));
  return { repo, path, line, framework: 'sequelize', table, refs: refsOf(definition), symbol, columns };
}
