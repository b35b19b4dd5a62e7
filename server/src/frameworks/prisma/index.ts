import type { Certainty } from '../../model/graph';
import {
  type Call,
  type ExternalValue,
  enclosingCall,
  type Frame,
  is,
  itemsOf,
  optionsOf,
  plainText,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { handedValues } from '../shared/handed-values';
import type { Ref, Use } from '../shared/tables/findings';
import { camelCase, words } from '../shared/tables/naming';
import { objectOf } from '../shared/tables/reading/chains';
import { handedNames, type TakesName } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { entriesOf, externalsOf, isOpaque, option } from '../shared/tables/reading/values';
import { addedMethod } from './extensions';
import { prismaModels, prismaRef } from './models';

/** What a parameter may be declared as: `Prisma.PotDelegate`. */
const DELEGATE_TYPE = /(\w+)Delegate<>$/;
const READS = words(
  'findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany count aggregate groupBy findRaw aggregateRaw',
);
const WRITES = words(
  'create createMany createManyAndReturn update updateMany updateManyAndReturn upsert delete deleteMany',
);
const LINKS = words('connect disconnect set');
/** Keys that lead deeper into a query without naming a relation. */
const QUERY_KEYS = words('include select where orderBy _count AND OR NOT some every none is isNot');
const MAX_NESTING = 8;

function objectsIn(value: Value | undefined): Value[] {
  return [...optionsOf(value ?? null), ...itemsOf(value)].filter((it) => is(it, 'object'));
}

/** Every path of keys that may be one of relations; the assembly keeps those that are. */
function relationReads(ref: Ref, query: Value | undefined, via: string[], depth = 0, key = ''): Use[] {
  if (depth > MAX_NESTING) return [];
  return objectsIn(query)
    .flatMap(entriesOf)
    .flatMap(([name, value]) => {
      if (QUERY_KEYS.has(name)) return relationReads(ref, value, via, depth + 1, name);
      const isRelated = objectsIn(value).length > 0 || (value !== false && (key === 'include' || key === 'select'));
      if (depth === 0 || !isRelated) return [];
      const use: Use = { ref, access: 'reads', via: [...via, name], fields: namesIn(value) };
      return [use, ...relationReads(ref, value, [...via, name], depth + 1)];
    });
}

/** The keys of a relation's own `where`, `select` and `orderBy`. */
function namesIn(query: Value, depth = 0): string[] {
  const entries = depth > MAX_NESTING ? [] : objectsIn(query).flatMap(entriesOf);
  return entries.flatMap(([name, value]) => (QUERY_KEYS.has(name) ? namesIn(value, depth + 1) : name));
}

function nestedWrites(ref: Ref, data: Value | undefined, via: string[]): Use[] {
  if (via.length > MAX_NESTING / 2) return [];
  return objectsIn(data)
    .flatMap(entriesOf)
    .flatMap(([name, operations]) =>
      entriesOf(operations).flatMap(([operation, value]): Use[] => {
        const path = [...via, name];
        if (LINKS.has(operation)) return [{ ref, access: 'links', via: path }];
        if (!WRITES.has(operation) && operation !== 'connectOrCreate') return [];
        const inner = objectsIn(value).flatMap((it) => [
          it,
          option(it, 'data'),
          option(it, 'create'),
          option(it, 'update'),
        ]);
        const joined: Use[] = /^(create|connectOrCreate|delete(Many)?)$/.test(operation)
          ? [{ ref, access: 'joins', via: path }]
          : [];
        const fields = inner
          .flatMap(objectsIn)
          .flatMap(entriesOf)
          .map(([key]) => key);
        return [
          { ref, access: 'writes', via: path, fields },
          ...joined,
          ...inner.flatMap((it) => nestedWrites(ref, it, path)),
        ];
      }),
    );
}

function isInTransaction(call: Call): boolean {
  for (let frame: Frame | undefined = call.frame; frame; frame = frame.parent) {
    if (/transaction/i.test(enclosingCall(call.evaluator, frame)?.name ?? '')) return true;
  }
  return false;
}

/** Undefined when the call is known to be something else's. */
function certaintyOf(call: Call): Certainty | undefined {
  const { callee } = call;
  if (externalsOf(callee).some(isOfClient)) return 'static';
  if (is(callee, 'function')) return /generated/i.test(callee.file.path) ? 'static' : undefined;
  const isUnresolved = externalsOf(callee).some((it) => /^(\.|[@~#]\/|$)/.test(it.package));
  const holder = call.file.lastNameOf(objectOf(objectOf(call.facts.callee))) ?? '';
  if (!isOpaque(call) && !isUnresolved && !/^(prisma|db|tx)/i.test(holder)) return undefined;
  return isInTransaction(call) ? 'static' : 'inferred';
}

function modelsOf(call: Call): string[] {
  const delegate = objectOf(call.facts.callee);
  if (typeof delegate === 'object' && delegate?.kind === 'member' && externalsOf(call.receiver).length === 0)
    return [delegate.name];
  if (typeof delegate === 'object' && delegate?.kind === 'index') {
    const keys = optionsOf(call.evaluator.evaluate(delegate.key, call.frame));
    return keys.flatMap((key) => plainText(key) ?? []);
  }
  return externalsOf(call.receiver).flatMap(({ name, path }) => name ?? DELEGATE_TYPE.exec(path)?.[1] ?? []);
}

function usesOf(call: Call): Use[] {
  // The Python client has the same methods in snake case, and takes keywords.
  const name = call.name?.includes('_') ? camelCase(call.name) : (call.name ?? '');
  if (READS.has(name) || WRITES.has(name)) return usesOfMethod(call, name, modelsOf(call));
  const related = readFluently(call);
  if (related.length > 0) return related;
  // A method that a condition picked, or that a variable holds.
  const held = externalsOf(call.callee).filter(({ name: method = '' }) => READS.has(method) || WRITES.has(method));
  return held
    .filter(isOfClient)
    .flatMap(({ name: method = '', parent }) => usesOfMethod(call, method, [parent?.name ?? '']));
}

/** `findUnique(…).posts()`. */
function readFluently({ name, facts, file, evaluator, frame }: Call): Use[] {
  const object = objectOf(facts.callee);
  if (!name || /^(then|catch|finally)$/.test(name) || typeof object !== 'object' || object?.kind !== 'call') return [];
  if (!/^find(Unique|First)/.test(file.lastNameOf(file.code.calls[object.index]?.callee) ?? '')) return [];
  const [own] = usesOf(evaluator.callAt(frame, object.index));
  return own ? [{ ...own, via: [name], fields: [] }] : [];
}

function usesOfMethod(call: Call, name: string, models: string[]): Use[] {
  const certainty = models.length > 0 ? certaintyOf(call) : undefined;
  if (!certainty) return [];
  const query = call.at(0) ?? call.keywords;
  return models.map(prismaRef).flatMap((ref) => {
    const own: Use = { ref, access: READS.has(name) ? 'reads' : 'writes' };
    const nested = ['data', 'create', 'update'].flatMap((key) => nestedWrites(ref, option(query, key), []));
    return [own, ...nested, ...relationReads(ref, query, [])].map((use) => ({ ...use, certainty }));
  });
}

/** `client[model].findMany()`, also where a variable or a member of `this` holds the first part. */
const takesName: TakesName = ({ callee }, file) => {
  const name = file.lastNameOf(callee) ?? '';
  const delegate = READS.has(name) || WRITES.has(name) ? objectOf(callee) : undefined;
  const written = file.boundTo(delegate);
  const holder = objectOf(written);
  return (
    (typeof written === 'object' && written?.kind === 'index') ||
    (typeof holder === 'object' && holder?.kind === 'this')
  );
};

function isOfClient({ module, path }: ExternalValue): boolean {
  return /prisma/i.test(module + path);
}

/** A model's name, or what the client has under that name. */
function handed(call: Call): Ref[] {
  const self = is(call.callee, 'function') ? call.callee.self : undefined;
  const delegates = [...handedValues(call), self].flatMap(externalsOf).filter(isOfClient);
  return [...delegates.flatMap(({ name }) => name ?? []), ...handedNames(call, takesName)].map(prismaRef);
}

function isQuery(call: Call): boolean {
  const delegate = READS.has(call.name ?? '') || WRITES.has(call.name ?? '') ? objectOf(call.facts.callee) : undefined;
  if (typeof delegate !== 'object' || delegate?.kind !== 'index') return false;
  return externalsOf(call.evaluator.evaluate(delegate.object, call.frame)).some(isOfClient);
}

function picksColumns(chain: Call[]): boolean {
  return chain.some(
    (call) =>
      /^(count|aggregate|groupBy|updateMany)$/.test(call.name ?? '') || is(option(call.at(0), 'select'), 'object'),
  );
}

export const prisma: Framework = {
  name: 'prisma',
  language: 'any',
  packages: [/prisma/],
  libraryMember: ({ object }, name) => addedMethod(object, name),
  libraryResult(call, { name, path }) {
    if (path.endsWith('Prisma.validator()')) return call.at(0);
    const isBatch = name === '$transaction' && is(call.at(0), 'array');
    return isBatch || name === 'getExtensionContext' || name === 'defineExtension' ? call.at(0) : undefined;
  },
  assembleModels: ({ schemas }) => prismaModels(schemas),
  ...queryObserver({ usesOf, isQuery, handed, picksColumns }),
};
