import type { Call } from '../../../graph/evaluator/call';
import { externalRoot, externalStep, itemsOf, type Value } from '../../../graph/evaluator/values';
import type { Framework } from '../../framework';
import type { Ref, Use } from '../findings';
import { words } from '../naming';
import { chainOf, objectOf } from '../reading/chains';
import { classesOf, classId, injectedWith } from '../reading/classes';
import { handedClasses, queryObserver } from '../reading/uses';
import { externalsOf, isOpaque, option } from '../reading/values';
import { readDecoratedModel } from './decorators';
import { isModelClass, modelRef, readModelCall, SEQUELIZE, writtenModel } from './models';

const READS = words('findAll findOne findByPk findById findAndCountAll findOrBuild count max min sum aggregate reload');
const WRITES = words(`create bulkCreate update upsert destroy restore increment decrement save truncate findOrCreate
  findCreateFind`);
const MAX_NESTING = 5;

/** The model that a query is made on, or that a row was loaded from. */
function subjectOf(call: Call): Ref | undefined {
  for (const callee of externalsOf(call.callee)) {
    for (let step: typeof callee | undefined = callee; step; step = step.parent) {
      const [heir] = classesOf(step.heir);
      if (heir) return SEQUELIZE.test(step.package) ? classId(heir) : undefined;
      const ref = modelRef(step);
      if (ref) return ref;
      // A property of a row may be any other model's row.
      if (
        step !== callee &&
        step.name &&
        !READS.has(step.name) &&
        !/^(create|build|(un)?scoped?|findOrCreate|\d)$/.test(step.name)
      )
        break;
    }
  }
  return modelRef(injectedWith(call, 'InjectModel'));
}

function included(options: Value | undefined, depth = 0): Use[] {
  const include = option(options, 'include');
  if (include === undefined || depth > MAX_NESTING) return [];
  return [include, ...itemsOf(include)].flatMap((item) => {
    const model = option(item, 'model') ?? item;
    const ref = modelRef(model) ?? modelRef(externalsOf(model)[0]?.parent?.heir);
    return [...(ref ? [{ ref, access: 'reads' as const }] : []), ...included(item, depth + 1)];
  });
}

function usesOf(call: Call): Use[] {
  const name = call.name ?? '';
  if (!READS.has(name) && !WRITES.has(name)) return [];
  const access = READS.has(name) ? 'reads' : 'writes';
  const known = subjectOf(call);
  const [first = call] = chainOf(call);
  const ref = known ?? (isOpaque(call) ? writtenModel(first, objectOf(first.facts.callee)) : undefined);
  if (!ref) return [];
  return [{ ref, access, certainty: known ? undefined : 'inferred' }, ...included(call.at(0)), ...included(call.at(1))];
}

const queries = queryObserver({
  usesOf,
  handed: (call) => handedClasses(call, (it) => isModelClass(call.evaluator, it)),
});

export const sequelize: Framework = {
  name: 'sequelize',
  language: 'javascript',
  packages: [SEQUELIZE],
  follows: queries.follows,
  onClass: readDecoratedModel,
  onCall(call, tracer) {
    readModelCall(call, tracer);
    queries.onCall(call, tracer);
  },
  // A model file's `sequelize` is usually a parameter of no type.
  resultOf: (call) =>
    call.name === 'define' && call.count > 1 && isOpaque(call)
      ? externalStep(externalRoot('sequelize', 'sequelize'), 'define()', { call })
      : undefined,
};
