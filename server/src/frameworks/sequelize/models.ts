import type { Expr } from '../../model/code-facts';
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
import { noteDeclaration } from '../shared/gaps';
import { type Ref, tableRef } from '../shared/tables/findings';
import { objectOf } from '../shared/tables/reading/chains';
import { classesOf, classId } from '../shared/tables/reading/classes';
import { namingCallOf } from '../shared/tables/reading/model-factories';
import {
  cascadesBy,
  entriesOf,
  externalsOf,
  flag,
  isOpaque,
  option,
  textOption,
} from '../shared/tables/reading/values';
import { readAttribute } from './attributes';
import {
  type AssociationFinding,
  type Attribute,
  type DefaultsFinding,
  type DefinitionFinding,
  readOptions,
  sequelizeRef,
} from './findings';

export const SEQUELIZE = /^(sequelize(-typescript)?|@sequelize\/core)$/;
const ASSOCIATION = /^(belongsTo|hasOne|hasMany|belongsToMany)$/;

export function isModelClass(evaluator: Evaluator, value: ClassValue): boolean {
  return externalBases(evaluator, value).some((base) => SEQUELIZE.test(base.package));
}

/** A model's class, or what `define()` or `models.User` gave. */
export function modelRef(value: Value | undefined): Ref | undefined {
  const [own] = classesOf(value);
  if (own) return classId(own);
  const [external] = externalsOf(value);
  const name = external?.parent?.name === 'models' ? external.name : undefined;
  const defined = /^(define|model)$/.test(external?.call?.name ?? '') ? plainText(external?.call?.at(0)) : name;
  return defined === undefined ? undefined : sequelizeRef(defined);
}

/** Models are often handed around in an object that is filled at run time; `models.User` then goes by its name. */
export function writtenModel(call: Call, expr: Expr | undefined): Ref | undefined {
  const name = call.file.lastNameOf(expr);
  return (
    modelRef(expr === undefined ? undefined : call.evaluator.evaluate(expr, call.frame)) ?? (name && sequelizeRef(name))
  );
}

export function attributeOf(name: string, value: Value | undefined, place: Location): Attribute {
  const { field, traits } = readAttribute(value);
  const { references, ...rest } = traits;
  const model = modelRef(option(option(value, 'references'), 'model'));
  const target = references ? { ...references, ref: tableRef(references.table) } : model ? { ref: model } : undefined;
  return { name, ...place, ...rest, field, target, virtual: traits.type === 'VIRTUAL' };
}

/** Where `DataTypes` is a parameter, only the text tells that an attribute is virtual. */
function virtualNames(call: Call, attributes: Expr | undefined): Expr[] {
  const isVirtual = (expr: Expr | undefined): boolean => {
    if (typeof expr !== 'object' || expr === null) return false;
    if (expr.kind === 'call') return isVirtual(call.file.code.calls[expr.index]?.callee);
    if (expr.kind === 'object') return isVirtual(expr.properties.find(([key]) => key === 'type')?.[1]);
    return call.file.lastNameOf(expr) === 'VIRTUAL';
  };
  const properties = typeof attributes === 'object' && attributes?.kind === 'object' ? attributes.properties : [];
  return properties.filter(([, value]) => isVirtual(value)).map(([key]) => key);
}

function emitDefinition(call: Call, tracer: Tracer, name: string, position: number, symbol?: string): void {
  const naming = tracer.originOf(call);
  const given = call.at(position);
  // One call in a loop may define all models, each from a file of its own.
  const ownFile = call.frame.round !== '' && is(given, 'object') && given.file !== call.file ? given.file : undefined;
  const place = ownFile ? tracer.locate(ownFile, 1) : tracer.locate(naming.file, naming.facts.line);
  const virtual = virtualNames(call, call.facts.args[position]);
  const attributes = entriesOf(given).map(([key, value]) => attributeOf(key, value, place));
  for (const attribute of attributes) attribute.virtual ||= virtual.includes(attribute.name);
  const options = readOptions(call.at(position + 1));
  const [rowType] = symbol ? [] : classesOf(call.typeArgs[0]).map(classId);
  tracer.emit<DefinitionFinding>({ kind: 'sequelize-model', ...place, name, symbol, rowType, attributes, options });
}

export function associationOptions(options: Value | undefined): Partial<AssociationFinding> {
  const key = (name: string): string | undefined =>
    textOption(options, name) ?? textOption(option(options, name), 'name');
  const through = option(option(options, 'through'), 'model') ?? option(options, 'through');
  const name = plainText(through);
  const ref = name ? sequelizeRef(name) : modelRef(through);
  return {
    as: textOption(options, 'as'),
    foreignKey: key('foreignKey'),
    field: textOption(option(options, 'foreignKey'), 'field'),
    otherKey: key('otherKey'),
    through: ref ? { ref, name } : undefined,
    timestamps: flag(option(options, 'timestamps')),
    cascades: cascadesBy(option(options, 'onDelete')),
  };
}

function emitAssociation(call: Call, tracer: Tracer, type: string): void {
  const [targetExpr, optionsExpr] = call.facts.args;
  const [source, target] = [writtenModel(call, objectOf(call.facts.callee)), writtenModel(call, targetExpr)];
  if (!source || !target) return;
  const options = associationOptions(call.at(1));
  const written = typeof optionsExpr === 'object' && optionsExpr?.kind === 'object' ? optionsExpr.properties : [];
  const through = writtenModel(call, written.find(([key]) => key === 'through')?.[1]);
  options.through ??= through ? { ref: through } : undefined;
  const place = tracer.locate(call.file, call.facts.line);
  tracer.emit<AssociationFinding>({ ...options, kind: 'sequelize-association', ...place, type, source, target });
}

/** `sequelize.define()`, `Model.init()`, associations, and the defaults of `new Sequelize()`. */
export function readModelCall(call: Call, tracer: Tracer): void {
  const name = call.name ?? '';
  if (call.depth > 0 && !(name === 'define' && namingCallOf(call, tracer))) return;
  if (name === 'define') {
    const isOurs = externalsOf(call.callee).some((it) => /sequelize/i.test(it.package + it.path));
    const model = plainText(call.at(0));
    if (isOurs) noteDeclaration(tracer, call, 'table', model !== undefined);
    if ((isOurs || isOpaque(call)) && model && is(call.at(1), 'object')) emitDefinition(call, tracer, model, 1);
  } else if (name === 'init' && is(call.at(0), 'object')) {
    const holder = objectOf(call.facts.callee);
    const isSuper = typeof holder === 'object' && holder?.kind === 'super';
    const [own] = classesOf(isSuper ? call.evaluator.evaluate({ ...holder, kind: 'this' }, call.frame) : call.receiver);
    if (!own || (!isModelClass(call.evaluator, own) && option(call.at(1), 'sequelize') === undefined)) return;
    emitDefinition(call, tracer, textOption(call.at(1), 'modelName') ?? own.facts.name, 0, classId(own));
  } else if (ASSOCIATION.test(name)) emitAssociation(call, tracer, name);
  else if (
    name === 'Sequelize' ||
    externalsOf(call.callee).some((it) => SEQUELIZE.test(it.package) && !it.parent?.call) ||
    (name === 'forRoot' && call.receiverName === 'SequelizeModule')
  ) {
    const defaults = call.args.map((arg) => option(arg, 'define')).find((it) => is(it, 'object'));
    if (defaults)
      tracer.emit<DefaultsFinding>({
        kind: 'sequelize-defaults',
        repo: call.file.repo,
        options: readOptions(defaults),
      });
  }
}
