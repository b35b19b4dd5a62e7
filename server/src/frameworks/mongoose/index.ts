import {
  type Call,
  type ClassValue,
  definitionOf,
  type ExternalValue,
  type FunctionValue,
  instanceOf,
  is,
  itemsOf,
  plainText,
  stepsOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { noteDeclaration } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import type { ModelFinding, Ref, Use } from '../shared/tables/findings';
import { modelNamedByType, words } from '../shared/tables/naming';
import { chainOf, objectOf } from '../shared/tables/reading/chains';
import { classesOf, classId, injectedWith } from '../shared/tables/reading/classes';
import { followingFactories, namingCallOf } from '../shared/tables/reading/model-factories';
import { queryObserver } from '../shared/tables/reading/uses';
import { externalsOf, isOpaque, option, textOption, unwrapped } from '../shared/tables/reading/values';
import { collectionName } from './collection-name';
import { joinedBy, populatedPathOf, readHooksAndReferences } from './related';
import { callsOn, MONGOOSE, mongooseRef, readSchema } from './schemas';

const READS =
  words(`find findOne findById findAndCount where exists count countDocuments estimatedDocumentCount distinct aggregate paginate
  watch populate`);
const WRITES =
  words(`create save insertOne insertMany update updateOne updateMany replaceOne remove deleteOne deleteMany
  bulkWrite bulkSave findOneAndUpdate findOneAndReplace findOneAndDelete findOneAndRemove findByIdAndUpdate
  findByIdAndDelete findByIdAndRemove`);
/** What the plugins for Passport and for soft deletion add, unless the schema has a method of that name. */
const PLUGIN_WRITES = words('register changePassword findOrCreate delete deleteById restore');

function emitModel(
  tracer: Tracer,
  call: Call,
  name: string | undefined,
  value: Value | undefined,
  collection?: string,
): void {
  const here = tracer.locate(call.file, call.facts.line);
  const schema = name && readSchema(tracer, value, here);
  if (!name || !schema) return;
  readHooksAndReferences(tracer, mongooseRef(name), value, schema.columns);
  const symbol = schema.class ? classId(schema.class) : call.facts.owner && tracer.siteOf(call).from;
  tracer.emit<ModelFinding>({
    kind: 'model',
    ...(schema.class ? tracer.locate(schema.class.file, schema.class.facts.line) : here),
    framework: 'mongoose',
    table: collection ?? schema.collection ?? collectionName(name),
    refs: [mongooseRef(name), ...new Set([...classesOf(schema.class), ...documentTypesOf(call, value)].map(classId))],
    symbol,
    columns: schema.columns,
  });
}

/** The interfaces in `model<Pot>(…)` and `new Schema<Pot>(…)`, which code then declares its documents with. */
function documentTypesOf(model: Call, schema: Value | undefined): ClassValue[] {
  const makers = [model, ...externalsOf(schema).flatMap(({ call }) => call ?? [])];
  return makers.flatMap(({ typeArgs: [type] }) => classesOf(type));
}

function readModelCall(call: Call, tracer: Tracer): void {
  const naming = /^(model|forFeature(Async)?)$/.test(call.name ?? '') ? namingCallOf(call, tracer) : undefined;
  if (!naming || (naming !== call && call.name !== 'model')) return;
  const isMongoose = externalsOf(call.callee).some((it) => MONGOOSE.test(it.package));
  if (call.name === 'model') {
    const hasSchema = externalsOf(call.at(1)).some((it) => MONGOOSE.test(it.package));
    if (hasSchema) noteDeclaration(tracer, call, 'table', plainText(call.at(0)) !== undefined);
    if (isMongoose || hasSchema) emitModel(tracer, naming, plainText(call.at(0)), call.at(1), plainText(call.at(2)));
    return;
  }
  for (const item of isMongoose ? itemsOf(call.at(0)) : []) {
    const schema = option(item, 'schema') ?? unwrapped(call.evaluator, option(item, 'useFactory'));
    emitModel(tracer, call, textOption(item, 'name'), schema, textOption(item, 'collection'));
  }
}

/** The models that a model, a query or a document comes from. */
function modelsBehind(value: Value | undefined): Ref[] {
  return externalsOf(value)
    .filter((it) => MONGOOSE.test(it.package))
    .flatMap(stepsOf)
    .flatMap((step) => {
      const name =
        step.call?.name === 'model'
          ? plainText(step.call.at(0))
          : step.parent?.name === 'models'
            ? step.name
            : undefined;
      return name ? [mongooseRef(name)] : [step.typeArgs?.[0], step.heir].flatMap(classesOf).map(classId);
    });
}

/** The same for the object of a call, whose type may join an interface with `Document`. */
function modelsCalledOn({ callee, receiver }: Call): Ref[] {
  const refs = modelsBehind(callee);
  const isOfMongoose = externalsOf(callee).some((it) => MONGOOSE.test(it.package));
  return [...new Set(refs.length === 0 && isOfMongoose ? classesOf(receiver).map(classId) : refs)];
}

/** `User` of `connection.models.User.find()` or `connection.model('User').find()`, where the connection is a parameter of no type. */
function registeredName(call: Call): string | undefined {
  const { expr, frame } = definitionOf(call.evaluator, objectOf(call.facts.callee) ?? null, call.frame);
  const lookup =
    typeof expr === 'object' && expr?.kind === 'call' ? call.evaluator.callAt(frame, expr.index) : undefined;
  if (lookup) return lookup.name === 'model' ? plainText(lookup.at(0)) : undefined;
  return call.file.lastNameOf(objectOf(expr)) === 'models' ? call.file.lastNameOf(expr) : undefined;
}

function usesOf(call: Call): Use[] {
  const name = call.name ?? '';
  if (PLUGIN_WRITES.has(name))
    return modelsBehind(call.callee).map((ref): Use => ({ ref, access: 'writes', certainty: 'inferred' }));
  if ((!READS.has(name) && !WRITES.has(name)) || (!isOpaque(call) && externalsOf(call.callee).length === 0)) return [];
  const injected = chainOf(call).flatMap((it) => plainText(injectedWith(it, 'InjectModel')) ?? []);
  const registered = isOpaque(call) ? registeredName(call) : undefined;
  if (registered)
    return [{ ref: mongooseRef(registered), access: READS.has(name) ? 'reads' : 'writes', certainty: 'inferred' }];
  // The caller of an inherited method knows the model by its type.
  const typed = injected.length === 0 || call.depth > 0 ? modelsCalledOn(call) : [];
  const refs = [...injected.map(mongooseRef), ...typed];
  if (name === 'populate') return refs.flatMap((ref) => joinedBy(call, ref));
  const via = name === 'save' ? populatedPathOf(call) : undefined;
  if (via) return refs.map((ref) => ({ ref, access: 'writes', via }));
  const joined = name === 'aggregate' ? refs.flatMap((ref) => joinedBy(call, ref)) : [];
  const access = READS.has(name) ? 'reads' : 'writes';
  return [...refs.map((ref): Use => ({ ref, byDefault: namesakeOf(ref), access })), ...joined];
}

function namesakeOf(type: Ref): Ref | undefined {
  const name = modelNamedByType(type);
  return name && mongooseRef(name);
}

/** A schema keeps what it was made from, which another may spread into its own. */
function definitionGivenTo(schema: ExternalValue): Value | undefined {
  return MONGOOSE.test(schema.package) && schema.call?.name === 'Schema' ? schema.call.at(0) : undefined;
}

/** A function that the schema gives its documents or its model, with that as its `this`. */
function schemaMethod(object: ExternalValue, name: string): Value | undefined {
  if (!MONGOOSE.test(object.package) || READS.has(name) || WRITES.has(name)) return undefined;
  const [schema] = externalsOf(
    stepsOf(object)
      .find(({ call }) => call?.name === 'model')
      ?.call?.at(1),
  );
  for (const group of schema ? ['methods', 'statics'] : []) {
    const all = schema?.added?.get(group) ?? option(schema?.call?.at(1), group);
    const method =
      schema?.added?.get(`${group}.${name}`) ?? option(all, name) ?? registeredOn(schema?.call, group, name);
    if (is(method, 'function')) return { ...method, self: object };
  }
  const loaded = schema?.call && loadedOn(schema.call, name);
  return loaded && { ...loaded, self: object };
}

/** `schema.loadClass(Kiln)` takes that class's methods, static or not. */
function loadedOn(schema: Call, name: string): FunctionValue | undefined {
  const classes = callsOn(schema, 'loadClass').flatMap((call) => classesOf(call.at(0)));
  return classes
    .flatMap((it) => [it, instanceOf(it)].map((holder) => schema.evaluator.ownMember(holder, name)))
    .find((it) => is(it, 'function'));
}

/** `schema.static('purge', run)`, or `schema.method({ purge })`. */
function registeredOn(schema: Call | undefined, group: string, name: string): Value | undefined {
  const calls = schema && !/^(then|catch|length|_?id|\d+)$/.test(name) ? callsOn(schema, group.slice(0, -1)) : [];
  return calls.map((call) => (call.at(0) === name ? call.at(1) : option(call.at(0), name))).find(Boolean);
}

/** A model itself, not its documents; or what a schema's own method is called on. */
function handed(call: Call): Ref[] {
  const self = is(call.callee, 'function') ? call.callee.self : undefined;
  if (is(self, 'external')) return modelsBehind(self);
  const isModel = ({ call: made, parent, path }: ExternalValue): boolean =>
    made?.name === 'model' || parent?.name === 'models' || path.endsWith('Model<>');
  return handedValues(call).flatMap(externalsOf).filter(isModel).flatMap(modelsBehind);
}

/** On something that is declared to be a model. */
function isQuery({ name = '', callee }: Call): boolean {
  const isOnModel = ({ package: from, path }: ExternalValue): boolean =>
    MONGOOSE.test(from) && path.endsWith(`Model<>.${name}`);
  return (READS.has(name) || WRITES.has(name)) && externalsOf(callee).some(isOnModel);
}

const queries = queryObserver({ usesOf, handed, isQuery });

export const mongoose: Framework = {
  name: 'mongoose',
  language: 'javascript',
  packages: [MONGOOSE],
  libraryMember: ({ object }, name) => (name === 'obj' ? definitionGivenTo(object) : schemaMethod(object, name)),
  isProxy: ({ package: from, path }) => MONGOOSE.test(from) && /\bmodels\.\w+\.\w+$/.test(path),
  ...queries,
  follows: followingFactories(/^model$/, queries.follows),
  onCall(call, tracer) {
    readModelCall(call, tracer);
    queries.onCall(call, tracer);
  },
};
