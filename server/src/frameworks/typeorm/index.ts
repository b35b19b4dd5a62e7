import {
  arrayOf,
  type Call,
  type ClassValue,
  externalStep,
  type ExternalValue,
  instanceOf,
  is,
  plainText,
  stepsOf,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import { type NamingFinding, type Ref, tableRef, type Use } from '../shared/tables/findings';
import { words } from '../shared/tables/naming';
import { chainOf } from '../shared/tables/reading/chains';
import { classId, injectedWith } from '../shared/tables/reading/classes';
import { handedClasses } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { externalsOf, isOpaque } from '../shared/tables/reading/values';
import { entitiesIn, isEntity, readEntity } from './entities';
import { nameOfSchema, readEntitySchema } from './entity-schemas';
import { readListeners } from './listeners';
import { joined, loadedWith, namedInClause, pushedOnto, savedWith } from './related-rows';

const READS =
  words(`find findBy findOne findOneBy findOneOrFail findOneByOrFail findAndCount findAndCountBy findByIds count
  countBy exist exists existsBy sum average minimum maximum preload findTrees getOne getOneOrFail getMany getManyAndCount
  getRawOne getRawMany getRawAndEntities getCount getExists stream`);
const WRITES = words(
  'save insert update updateAll upsert delete deleteAll remove softDelete softRemove restore recover increment decrement clear',
);
const ONE_ROW = /^(findOne\w*|getOne\w*|preload|create)$/;
const ROWS = /^(find|findBy|findByIds|getMany)$/;
const COUNTED_ROWS = /^(findAndCount(By)?|getManyAndCount)$/;
const SAVES_ROW = /^(save|remove|softRemove)$/;
const CHANGES_RELATION = /^(add|remove|addAndRemove|set)$/;
const TAKES_CLAUSE = /^(and|or|add)?(where|having|select|orderBy|groupBy)$/i;
const NAMES_ENTITY = /^(get\w*Repository|createQueryBuilder|from|into|update)$/;

/** An entity's class, or the name that the code gives for it. */
type Subject = ClassValue | string;

function refsOf(subject: Subject): Ref[] {
  return typeof subject === 'string' ? [`typeorm:${subject}`, tableRef(subject)] : [classId(subject)];
}

/** The entity that a repository, a manager's call, a query builder or an active record is about. */
function subjectsOf(call: Call, chain: Call[]): Subject[] {
  for (const link of chain.toReversed()) {
    if (link !== call && !NAMES_ENTITY.test(link.name ?? '')) continue;
    const isOfManager = /manager$/i.test(link.receiverName ?? '') && link.name !== 'createQueryBuilder';
    const takesName = isOfManager || /^(get\w*Repository|from|into)$/.test(link.name ?? '');
    const named = takesName ? (plainText(link.at(0)) ?? nameOfSchema(link.at(0))) : undefined;
    const subjects = named ? [named] : entitiesIn(link, link.at(0));
    if (subjects.length > 0) return subjects;
  }
  const steps = externalsOf(call.callee).flatMap(stepsOf);
  const typed = steps.flatMap((step) => [step.typeArgs?.[0], step.heir]);
  return [...typed, ...chain.map((link) => injectedWith(link, 'InjectRepository'))].flatMap((it) =>
    entitiesIn(call, it),
  );
}

function isOfLibrary(call: Call): boolean {
  return externalsOf(call.callee).some((it) => /typeorm/.test(it.package));
}

/** The rows that a query gives, and the methods that `repository.extend({…})` adds. */
function libraryResult(call: Call, callee: ExternalValue): Value | undefined {
  const name = call.name ?? '';
  const methods = name === 'extend' ? call.at(0) : undefined;
  if (is(methods, 'object') && isOfLibrary(call)) {
    const repository = externalStep(callee, '()', { call });
    const get = (member: string): Value | undefined => {
      const method = methods.get(member);
      return is(method, 'function') ? { ...method, self: repository } : undefined;
    };
    return { ...repository, added: { ...methods, get } };
  }
  if (name === 'withRepository' && isOfLibrary(call)) return call.at(0);
  if ((!ONE_ROW.test(name) && !ROWS.test(name) && !COUNTED_ROWS.test(name)) || !isOfLibrary(call)) return undefined;
  const [entity] = subjectsOf(call, chainOf(call));
  if (entity === undefined || typeof entity === 'string') return undefined;
  if (COUNTED_ROWS.test(name)) return arrayOf([arrayOf([], instanceOf(entity)), UNKNOWN]);
  return ROWS.test(name) || is(call.args.at(-1), 'array') ? arrayOf([], instanceOf(entity)) : instanceOf(entity);
}

/** A method that `extend` added is followed, so that its `this` is the repository. */
function handed(call: Call): Ref[] {
  const self = is(call.callee, 'function') ? call.callee.self : undefined;
  const extension = is(self, 'external') && self.call?.name === 'extend' ? self.call : undefined;
  if (extension) return subjectsOf(extension, chainOf(extension)).flatMap(refsOf);
  const repositories = handedValues(call)
    .flatMap(externalsOf)
    .filter((it) => /typeorm/.test(it.package));
  const entities = repositories.flatMap(({ call: made, typeArgs }) =>
    entitiesIn(call, /^get\w*Repository$/.test(made?.name ?? '') ? made?.at(0) : typeArgs?.[0]),
  );
  const ofOwnRepositories = handedValues(call).flatMap((it) => entitiesOfRepository(call, it));
  return [
    ...handedClasses(call, (it) => isEntity(call.evaluator, it)),
    ...[...entities, ...ofOwnRepositories].map(classId),
  ];
}

/** For an object of a class that extends `Repository<Entity>`, also by way of a generic one. */
function entitiesOfRepository(call: Call, value: Value): ClassValue[] {
  const steps = is(value, 'instance') ? externalsOf(call.evaluator.member(value, 'insert')).flatMap(stepsOf) : [];
  return steps.flatMap((step) => (/typeorm/.test(step.package) ? entitiesIn(call, step.typeArgs?.[0]) : []));
}

/** `createQueryBuilder().relation(Post, 'tags').of(post).add(tag)`. */
function linkedByBuilder(call: Call): Use[] {
  const chain = isOfLibrary(call) ? chainOf(call) : [];
  const relation = chain.find(({ name }) => name === 'relation');
  const property = plainText(relation?.args.at(-1));
  if (!relation || !property) return [];
  return subjectsOf(relation, chain)
    .flatMap(refsOf)
    .map((ref) => ({ ref, via: [property], access: 'links', fields: [] }));
}

function namedByBuilder(call: Call): Use[] {
  const chain = isOfLibrary(call) ? chainOf(call) : [];
  const builder = chain.find(({ name }) => name === 'createQueryBuilder');
  const ownAlias = plainText(builder?.args.at(-1));
  const refs = builder ? subjectsOf(builder, chainOf(builder)).flatMap(refsOf) : [];
  return refs.flatMap((ref) => namedInClause(call, ref, ownAlias));
}

function usesOf(call: Call): Use[] {
  const name = call.name ?? '';
  const linked = CHANGES_RELATION.test(name) ? linkedByBuilder(call) : [];
  if (linked.length > 0) return linked;
  if (name === 'push') return pushedOnto(call);
  if (TAKES_CLAUSE.test(name)) return namedByBuilder(call);
  const isJoin = /^(left|inner)Join/.test(name);
  if (!READS.has(name) && !WRITES.has(name) && name !== 'execute' && !isJoin) return [];
  const isTypeOrm = isOfLibrary(call);
  const chain = chainOf(call);
  const isOnRepository = chain.some((link) => link !== call && /^get\w*Repository$/.test(link.name ?? ''));
  if (!isTypeOrm && !isOpaque(call) && !(isOnRepository && externalsOf(call.callee).length > 0)) return [];
  const isBuilder = chain.some((link) => link.name === 'createQueryBuilder');
  // A builder's `update()` and `delete()` only begin the statement, whose entity may be named later.
  if (isBuilder && WRITES.has(name)) return [];
  const writes = isBuilder ? name === 'execute' && chain.some((link) => WRITES.has(link.name ?? '')) : WRITES.has(name);
  const certainty = isTypeOrm ? undefined : 'inferred';
  return subjectsOf(call, chain)
    .flatMap(refsOf)
    .flatMap((ref): Use[] => {
      if (isJoin) return joined(ref, call);
      return [
        { ref, access: writes ? 'writes' : 'reads', certainty },
        ...savedWith(call, ref),
        ...(writes || isBuilder ? [] : loadedWith(call)).map((reach): Use => ({
          ref,
          access: 'reads',
          ...reach,
          certainty,
        })),
      ];
    });
}

const queries = queryObserver({ usesOf, handed });

export const typeorm: Framework = {
  name: 'typeorm',
  language: 'javascript',
  packages: [/typeorm/],
  ...queries,
  libraryResult,
  onClass(value, tracer) {
    readEntity(value, tracer);
    readListeners(value, tracer);
  },
  onCall(call, tracer) {
    readEntitySchema(call, tracer);
    queries.onCall(call, tracer);
    const savesRow = call.depth === 0 && SAVES_ROW.test(call.name ?? '') && call.count > 0 && isOfLibrary(call);
    if (savesRow && subjectsOf(call, chainOf(call)).length === 0) addGap(tracer, call, { kind: 'row' });
    if (call.facts.form !== 'new' || !/^Snake\w*NamingStrategy$/.test(call.name ?? '')) return;
    tracer.emit<NamingFinding>({ kind: 'model-naming', repo: call.file.repo, framework: 'typeorm', casing: 'snake' });
  },
};
