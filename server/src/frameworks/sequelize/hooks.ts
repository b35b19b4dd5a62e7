import {
  type Call,
  type ClassValue,
  enclosingCall,
  type Evaluator,
  type Frame,
  instanceOf,
  is,
  isFunctionAt,
  plainText,
  type Tracer,
  type Value,
} from '../api';
import { addHook, methodsByHook } from '../shared/tables/hooks';
import { objectOf } from '../shared/tables/reading/chains';
import { ancestry, classId, decoratorsOf } from '../shared/tables/reading/classes';
import { entriesOf, option } from '../shared/tables/reading/values';
import { modelRef, SEQUELIZE, writtenModel } from './models';

const CREATES = ['create', 'findOrCreate', 'findCreateFind', 'save'];
const UPDATES = ['update', 'save'];
const SET_OFF_BY: Record<string, string[]> = {
  Create: CREATES,
  Update: UPDATES,
  Save: [...CREATES, 'update'],
  Validate: [...CREATES, 'update'],
  Destroy: ['destroy'],
  Restore: ['restore'],
  Upsert: ['upsert'],
  BulkCreate: ['bulkCreate'],
  BulkUpdate: ['update'],
  BulkDestroy: ['destroy'],
};

const methodsOf = methodsByHook(SET_OFF_BY);

/** Those among the options of `define` and `init`. */
function readListedHooks(call: Call, tracer: Tracer): void {
  for (const [name, hook] of entriesOf(option(call.args.at(-1), 'hooks'))) {
    const model = call.name === 'define' ? modelRef(call.result) : writtenModel(call, objectOf(call.facts.callee));
    addHook(tracer, model, methodsOf(name), hook);
  }
}

/** `Model.afterCreate(hook)`, `Model.addHook('afterCreate', hook)`, or a model's definition. */
export function readHookCall(call: Call, tracer: Tracer): void {
  if (call.count > 1 && (call.name === 'define' || call.name === 'init')) return readListedHooks(call, tracer);
  const methods = methodsOf(call.name === 'addHook' ? plainText(call.at(0)) : call.name);
  if (methods.length > 0) addHook(tracer, writtenModel(call, objectOf(call.facts.callee)), methods, call.args.at(-1));
}

/** `@AfterCreate static note()`, also in a base class. */
export function readDecoratedHooks(model: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  for (const { class: owner, frame } of model.facts.decorators.length > 0 ? ancestry(evaluator, model) : []) {
    for (const { name, decorators } of owner.facts.members.filter((it) => it.static && it.decorators)) {
      const hooks = [...decoratorsOf(evaluator, decorators, frame, SEQUELIZE).keys()];
      addHook(tracer, classId(model), hooks.flatMap(methodsOf), evaluator.member(model, name));
    }
  }
}

/** The row that a hook of a model's class is called with. Those for many rows get options instead. */
export function hookedRow(evaluator: Evaluator, frame: Frame): Value | undefined {
  const { file, parent } = frame;
  const isForOneRow = (hook: string | undefined): boolean => methodsOf(hook).length > 0 && !hook?.includes('Bulk');
  const given = enclosingCall(evaluator, frame);
  if (given)
    return isForOneRow(given.name === 'addHook' ? plainText(given.at(0)) : given.name) ? rowOf(given) : undefined;
  if (!parent || !file.code.classes.length) return undefined;
  const listsIt = (call: Call): boolean =>
    entriesOf(option(call.at(1), 'hooks')).some(([name, hook]) => isFunctionAt(hook, frame) && isForOneRow(name));
  const calls = file.scope(parent.scope).calls.map((index) => evaluator.callAt(parent, index));
  const definition = calls.find((call) => call.name === 'init' && listsIt(call));
  return definition && rowOf(definition);
}

function rowOf({ receiver }: Call): Value | undefined {
  return is(receiver, 'class') ? instanceOf(receiver) : undefined;
}
