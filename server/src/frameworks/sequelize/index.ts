import { REQUEST_PART } from '../../model/code-facts';
import type { Access } from '../../model/schema-facts';
import {
  arrayOf,
  type Call,
  externalMember,
  externalRoot,
  externalStep,
  type ExternalValue,
  instanceOf,
  is,
  itemsOf,
  known,
  objectOf as recordOf,
  plainText,
  stepsOf,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import { writtenName } from '../shared/routing/handlers';
import { ANY_RELATION, type Ref, rowRef, type Use } from '../shared/tables/findings';
import { words } from '../shared/tables/naming';
import { chainOf, objectOf } from '../shared/tables/reading/chains';
import { classesOf, classId, injectedWith } from '../shared/tables/reading/classes';
import { handedClasses } from '../shared/tables/reading/handed';
import { followingFactories } from '../shared/tables/reading/model-factories';
import { queryObserver } from '../shared/tables/reading/uses';
import { entriesOf, externalsOf, isOpaque, option } from '../shared/tables/reading/values';
import { sequelizeModels } from './assemble';
import { readDecoratedModel } from './decorators';
import { defaultTableOf, relationName, sequelizeRef } from './findings';
import { hookedRow, readDecoratedHooks, readHookCall } from './hooks';
import { isModelClass, modelRef, readModelCall, SEQUELIZE, writtenModel } from './models';
import { registeredModel } from './registry';

const READS = words('findAll findOne findByPk findById findAndCountAll findOrBuild count max min sum aggregate reload');
const WRITES = words(`create bulkCreate update upsert destroy restore increment decrement save truncate findOrCreate
  findCreateFind`);
const GIVES_ROWS = words('findAll findOne findByPk findById findOrCreate findAndCountAll create build');
const ASSOCIATION_GETTER = /^get(?!DataValue)[A-Z]\w*$/;
const MODEL_TYPE = /\bModel(Static|Ctor)<>$/;
const MAX_NESTING = 5;
/** Stands for the models that are known only by their names. */
const GUESSED_MODELS = externalMember(externalRoot('', 'sequelize'), 'models');

/** The model that a query is made on, or that a row was loaded from. */
function subjectOf(call: Call): Ref | undefined {
  for (const callee of externalsOf(call.callee)) {
    for (let step: typeof callee | undefined = callee; step; step = step.parent) {
      const [heir] = classesOf(step.heir ?? (MODEL_TYPE.test(step.path) ? step.typeArgs?.[0] : undefined));
      if (heir) return SEQUELIZE.test(step.package) ? classId(heir) : undefined;
      const ref = modelRef(step);
      if (ref) return ref;
      // A property of a row may be any other model's row.
      if (
        step !== callee &&
        step.name &&
        !READS.has(step.name) &&
        !/^(create|build|(un)?scoped?|findOrCreate|rows|\d)$/.test(step.name)
      )
        break;
    }
  }
  return modelRef(injectedWith(call, 'InjectModel'));
}

/** `req.user`, which middleware has loaded, goes by its name. */
function rowOnRequest(call: Call): Ref | undefined {
  const [, name] = /^(?:req|request)\.(\w+)\.\w+$/.exec(writtenName(call, call.facts.callee) ?? '') ?? [];
  return name === undefined || REQUEST_PART.test(name) || is(known(call.callee), 'function')
    ? undefined
    : rowRef('sequelize', name);
}

/** The models of an `include`, and the associations of `owner` that it names. */
function included(options: Value | undefined, owner: Ref | undefined, access: Access, depth = 0): Use[] {
  const include = option(options, 'include');
  if (include === undefined || depth > MAX_NESTING) return [];
  return [include, ...itemsOf(include)].flatMap((item): Use[] => {
    const model = option(item, 'model') ?? item;
    const ref = modelRef(model) ?? modelRef(externalsOf(model)[0]?.parent?.heir);
    const alias = option(item, 'all') === true ? ANY_RELATION : plainText(option(item, 'association') ?? item);
    const nested = included(item, ref, access, depth + 1);
    const fields = [
      ...entriesOf(option(item, 'where')).map(([name]) => name),
      ...itemsOf(option(item, 'attributes')).flatMap((it) => plainText(it) ?? []),
    ];
    if (ref) return [{ ref, access, fields }, ...nested];
    return owner && alias ? [{ ref: owner, via: [relationName(alias)], access, fields }, ...nested] : nested;
  });
}

/** `post.getTags()`, `post.countTags()` and `post.$get('tags')`. */
function readByAssociation(call: Call): Use[] {
  const association =
    call.name === '$get' ? plainText(call.at(0)) : /^(?:get|count)(?!DataValue)([A-Z]\w*)$/.exec(call.name ?? '')?.[1];
  const ref = association && subjectOf(call);
  return association && ref ? [{ ref, via: [relationName(association)], access: 'reads', fields: [] }] : [];
}

/** `order.createLine()` is named for the model, unless its association has an alias. */
function createdByAssociation(call: Call): Use[] {
  const [, model] = /^create([A-Z]\w*)$/.exec(call.name ?? '') ?? [];
  const owner = model === undefined ? undefined : (subjectOf(call) ?? rowOnRequest(call));
  if (model === undefined || !owner) return [];
  const spellings = [model, model.charAt(0).toLowerCase() + model.slice(1)];
  return [
    ...spellings.map((it): Use => ({ ref: sequelizeRef(it), access: 'writes', certainty: 'inferred' })),
    { ref: owner, via: [relationName(model)], access: 'links', fields: [], certainty: 'inferred' },
  ];
}

/** The association that `post.addTag()` or `post.$set('tags')` changes. */
function associationChanged(call: Call): string | undefined {
  const name = call.name ?? '';
  if (/^\$(add|remove|set|create)$/.test(name)) return plainText(call.at(0)) ?? name;
  return /^(?:add|remove|set)(?!DataValue|Hook|Scope)([A-Z]\w*)$/.exec(name)?.[1];
}

function linkedByAssociation(call: Call): Use[] {
  const association = associationChanged(call);
  const ref = association && (subjectOf(call) ?? rowOnRequest(call));
  return association && ref ? [{ ref, via: [relationName(association)], access: 'links', fields: [] }] : [];
}

function usesOf(call: Call): Use[] {
  const name = call.name ?? '';
  if (!READS.has(name) && !WRITES.has(name))
    return [...createdByAssociation(call), ...linkedByAssociation(call), ...readByAssociation(call)];
  const access = READS.has(name) ? 'reads' : 'writes';
  const getter = externalsOf(call.callee)
    .flatMap(stepsOf)
    .findLast(({ call: made }) => ASSOCIATION_GETTER.test(made?.name ?? ''))?.call;
  // The rows that `user.getPosts()` gave are posts.
  const related = getter ? readByAssociation(getter) : [];
  if (related.length > 0) return related.map((use) => ({ ...use, access, fields: undefined }));
  const subject = subjectOf(call);
  const [first = call] = chainOf(call);
  const ref = subject ?? (isOpaque(call) ? writtenModel(first, objectOf(first.facts.callee)) : undefined);
  if (!ref) return [];
  const isGuess = !subject || externalsOf(call.callee).some(({ module }) => module === GUESSED_MODELS.module);
  return [
    { ref, byDefault: defaultTableOf(ref), access, certainty: isGuess ? 'inferred' : undefined },
    ...included(call.at(0), ref, 'reads'),
    ...included(call.at(1), ref, /^(create|bulkCreate)$/.test(name) ? 'writes' : 'reads'),
  ];
}

/** A model file's `sequelize` is usually a parameter of no type, and models come from an object filled at run time. */
function resultOf(call: Call): Value | undefined {
  const name = call.name ?? '';
  if (name === 'define' && call.count > 1 && isOpaque(call))
    return externalStep(externalRoot('sequelize', 'sequelize'), 'define()', { call });
  if (!GIVES_ROWS.has(name)) return undefined;
  const rows = rowsOfClass(call);
  if (rows) return rows;
  const model = call.file.lastNameOf(objectOf(call.facts.callee));
  if (!model || !/^[A-Z]/.test(model) || !isOpaque(call)) return undefined;
  return externalStep(externalMember(externalMember(GUESSED_MODELS, model), name), '()', { call });
}

/** Rows of a model's class have its own methods. */
function rowsOfClass({ callee, name, evaluator }: Call): Value | undefined {
  const heirs = externalsOf(callee)
    .flatMap(stepsOf)
    .map(({ heir }) => heir);
  const model = heirs.filter((it) => is(it, 'class')).find((it) => isModelClass(evaluator, it));
  if (!model) return undefined;
  const row = instanceOf(model);
  if (name === 'findAndCountAll')
    return recordOf([
      ['rows', arrayOf([], row)],
      ['count', UNKNOWN],
    ]);
  return name === 'findAll' ? arrayOf([], row) : name === 'findOrCreate' ? arrayOf([row, UNKNOWN]) : row;
}

/** `Model.prototype.close = …`, for a row of a model that `define` made. */
function addedToModel(row: ExternalValue, name: string): Value | undefined {
  const model = SEQUELIZE.test(row.package) && row.call ? stepsOf(row).find(({ added }) => added) : undefined;
  const method = model?.added?.get(name);
  return is(method, 'function') ? { ...method, self: row } : undefined;
}

const queries = queryObserver({
  usesOf,
  handed: (call) => [
    ...handedClasses(call, (it) => isModelClass(call.evaluator, it)),
    ...handedValues(call).flatMap((it) => (is(it, 'external') && modelRef(it)) || []),
  ],
});

export const sequelize: Framework = {
  name: 'sequelize',
  language: 'javascript',
  packages: [SEQUELIZE],
  ...queries,
  follows: followingFactories(/^define$/, queries.follows),
  assembleModels: sequelizeModels,
  absentMember: registeredModel,
  isProxy: ({ package: from, path }) => SEQUELIZE.test(from) && /\.models\.\w+\.\w+$/.test(path),
  libraryMember: ({ object }, name) => addedToModel(object, name),
  parameterValue: ({ evaluator, frame }, index) => (index === 0 ? hookedRow(evaluator, frame) : undefined),
  onClass(value, tracer) {
    readDecoratedModel(value, tracer);
    readDecoratedHooks(value, tracer);
  },
  onCall(call, tracer) {
    readModelCall(call, tracer);
    readHookCall(call, tracer);
    queries.onCall(call, tracer);
    if (call.depth === 0 && linkedByAssociation(call).length > 0) addGap(tracer, call, { kind: 'row' });
  },
  resultOf,
};
