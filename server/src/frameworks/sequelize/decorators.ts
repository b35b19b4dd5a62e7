import { type ClassValue, is, plainText, type Tracer } from '../api';
import { lowerFirst } from '../shared/tables/naming';
import {
  ancestry,
  classId,
  type DecoratedField,
  decoratedFields,
  decoratorsOf,
  placeOf,
} from '../shared/tables/reading/classes';
import { textOption, unwrapped } from '../shared/tables/reading/values';
import { type AssociationFinding, type Attribute, type DefinitionFinding, readOptions } from './findings';
import { associationOptions, attributeOf, modelRef, SEQUELIZE } from './models';

function decoratedAttribute(tracer: Tracer, field: DecoratedField): Attribute[] {
  const { decorators, member } = field;
  if (!decorators.has('Column') && !decorators.has('Attribute')) return [];
  const options = (decorators.get('Column') ?? decorators.get('Attribute'))?.at(0);
  const attribute = attributeOf(member.name, options, placeOf(tracer, field));
  const target = modelRef(unwrapped(tracer.evaluator, decorators.get('ForeignKey')?.at(0)));
  attribute.type ??= member.typeText;
  attribute.field ??= plainText(decorators.get('ColumnName')?.at(0));
  if (target) attribute.target = { ref: target };
  if (decorators.has('Unique')) attribute.unique = true;
  if (decorators.has('PrimaryKey')) attribute.primary = true;
  if (attribute.primary || decorators.has('NotNull') || decorators.get('AllowNull')?.at(0) === false)
    attribute.nullable = false;
  return [attribute];
}

/** Without a named key, the association uses the attribute marked `@ForeignKey`, and so adds no column. */
function emitAssociations(tracer: Tracer, source: ClassValue, field: DecoratedField): void {
  const many = field.decorators.get('BelongsToMany');
  const [other, through] = [0, 1].map((at) => modelRef(unwrapped(tracer.evaluator, many?.at(at))));
  if (other && through) {
    const [foreignKey, otherKey] = [2, 3].map((at) => plainText(many?.at(at)));
    const association = {
      type: 'belongsToMany',
      property: field.member.name,
      source: classId(source),
      target: other,
      through: { ref: through },
      foreignKey,
      otherKey,
    };
    tracer.emit<AssociationFinding>({ kind: 'sequelize-association', ...placeOf(tracer, field), ...association });
  }
  for (const type of ['BelongsTo', 'HasOne', 'HasMany']) {
    const call = field.decorators.get(type);
    const target = modelRef(unwrapped(tracer.evaluator, call?.at(0)));
    const options = associationOptions(call?.at(1));
    const foreignKey = plainText(call?.at(1)) ?? options.foreignKey;
    if (!target || !foreignKey) continue;
    const association = {
      ...placeOf(tracer, field),
      type: lowerFirst(type),
      property: field.member.name,
      source: classId(source),
      target,
      foreignKey,
    };
    tracer.emit<AssociationFinding>({ ...options, kind: 'sequelize-association', ...association });
  }
}

/** A class with sequelize-typescript's `@Table`. */
export function readDecoratedModel(value: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const own = decoratorsOf(evaluator, value.facts.decorators, value.closure, SEQUELIZE);
  if (!own.has('Table')) return;
  const layers = ancestry(evaluator, value);
  const settings = layers.map(({ class: it }) =>
    decoratorsOf(evaluator, it.facts.decorators, it.closure, SEQUELIZE).get('Table')?.at(0),
  );
  const options = settings
    .filter((it) => is(it, 'object'))
    .reduceRight((all, it) => ({ ...all, ...readOptions(it) }), readOptions(undefined));
  const fields = decoratedFields(evaluator, layers, SEQUELIZE);
  for (const field of fields) {
    emitAssociations(tracer, value, field);
    for (const [decorator, setting] of [
      ['CreatedAt', 'createdAt'],
      ['UpdatedAt', 'updatedAt'],
      ['DeletedAt', 'deletedAt'],
    ] as const) {
      if (!field.decorators.has(decorator)) continue;
      options[setting] = options[setting] === false ? false : field.member.name;
      options.timestamps ??= true;
      if (setting === 'deletedAt') options.paranoid ??= true;
    }
  }
  tracer.emit<DefinitionFinding>({
    kind: 'sequelize-model',
    ...tracer.locate(value.file, value.facts.line),
    name: textOption(settings[0], 'modelName') ?? value.facts.name,
    symbol: classId(value),
    attributes: fields.flatMap((field) => decoratedAttribute(tracer, field)),
    options,
  });
}
