import { type Call, is, plainText, stepsOf, type Value } from '../api';
import type { Framework } from '../framework';
import { addGapAt } from '../shared/gaps';
import { type Ref, tableRef, type Use } from '../shared/tables/findings';
import { words } from '../shared/tables/naming';
import { chainOf, endsChain, objectOf } from '../shared/tables/reading/chains';
import { queryObserver } from '../shared/tables/reading/uses';
import { entriesOf, externalsOf } from '../shared/tables/reading/values';
import { prismaRef } from './models';

const PACKAGE = /^@prisma\/orm-/;
const WRITE = /^(create|update|upsert|delete|insert)(All|First|AndCount)?$/;
const JOIN = /Join$/;
const LANES = words('orm sql');
const MAX_NESTING = 4;

/** `orm.public.User`, `sql.public.users`, or without the namespace where a database has none. */
function refOfNames(names: string[], isMongo: boolean): Ref | undefined {
  const at = names.findLastIndex((name) => LANES.has(name));
  const below = names.slice(at + 1);
  const name = below.at(-1);
  if (at < 0 || name === undefined || below.length > 2) return undefined;
  return names[at] === 'sql' || isMongo ? tableRef(name) : prismaRef(name);
}

/** The collection that a value is, before any method narrows it. */
function refOf(value: Value | undefined): Ref | undefined {
  const external = externalsOf(value).find((it) => PACKAGE.test(it.package));
  if (!external) return undefined;
  const names = stepsOf(external).map(({ name = '' }) => name);
  return refOfNames(names, external.package.endsWith('mongo'));
}

/** The same by its spelling, for a client that is handed in: `tx.orm.public.User`. */
function writtenRef(call: Call): Ref | undefined {
  const names: string[] = [];
  for (let expr = objectOf(call.facts.callee); expr !== undefined; expr = objectOf(expr))
    names.unshift(call.file.lastNameOf(expr) ?? '');
  return refOfNames(names, false);
}

function callsOfCallback({ evaluator }: Call, callback: Value | undefined): Call[] {
  if (!is(callback, 'function')) return [];
  return callback.file.scope(callback.scope).calls.map((at) => evaluator.callAt(callback.closure, at));
}

/** `{ posts: (posts) => posts.create(...) }` writes the related table. */
function relationWrites(ref: Ref, write: Call): Use[] {
  return entriesOf(write.at(0)).flatMap(([name, mutation]): Use[] => {
    if (!is(mutation, 'function')) return [];
    const calls = callsOfCallback(write, mutation);
    return [{ ref, access: calls.some((it) => WRITE.test(it.name ?? '')) ? 'writes' : 'joins', via: [name] }];
  });
}

/** `include('posts', (posts) => posts.include('tags'))`. */
function includes(ref: Ref, calls: Call[], via: string[]): Use[] {
  return calls.flatMap((call): Use[] => {
    const name = call.name === 'include' ? plainText(call.at(0)) : undefined;
    if (name === undefined || via.length >= MAX_NESTING) return [];
    const inner = callsOfCallback(call, call.at(1));
    return [{ ref, access: 'reads', via: [...via, name] }, ...includes(ref, inner, [...via, name])];
  });
}

function joins(calls: Call[]): Use[] {
  return calls.flatMap((call): Use[] => {
    const joined = JOIN.test(call.name ?? '') ? call.at(0) : undefined;
    const aliased = externalsOf(joined)[0]?.call;
    const ref = refOf(aliased?.name === 'as' ? aliased.receiver : joined);
    return ref ? [{ ref, access: 'reads' }] : [];
  });
}

function usesOfChain(last: Call): Use[] {
  const chain = chainOf(last);
  const start = chain.findIndex((call) => refOf(call.receiver) ?? writtenRef(call));
  const first = chain[start];
  if (!first) return [];
  const certain = refOf(first.receiver);
  const ref = certain ?? (writtenRef(first) as Ref);
  const calls = chain.slice(start);
  const write = calls.find(({ name = '' }) => WRITE.test(name));
  const own: Use[] = write ? [{ ref, access: 'writes' }, ...relationWrites(ref, write)] : [{ ref, access: 'reads' }];
  return [...own, ...includes(ref, calls, []), ...joins(calls)].map((use) =>
    certain ? use : { ...use, certainty: 'inferred' },
  );
}

/** The client of Prisma 8, whose queries are chains on a collection. */
export const prismaCollections: Framework = {
  name: 'prisma collections',
  language: 'javascript',
  packages: [PACKAGE],

  onFile(tracer) {
    // Models that are written in TypeScript are not read.
    for (const { specifier, line } of tracer.file.code.imports)
      if (PACKAGE.test(specifier) && specifier.endsWith('/contract-builder'))
        addGapAt(tracer, 'import', 'prisma/contract-builder', tracer.file, line);
  },

  ...queryObserver({
    usesOf: (call, tracer) =>
      objectOf(call.facts.callee) !== undefined && endsChain(call, tracer) ? usesOfChain(call) : [],
  }),
};
