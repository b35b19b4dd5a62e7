import type { NodeId } from '../../model/ids';
import type { Guard } from '../../model/surface';
import {
  type Call,
  callBack,
  externalStep,
  type ExternalValue,
  is,
  keysOf,
  known,
  plainText,
  stepsOf,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addEntry } from '../shared/entries/findings';
import { callsIn } from '../shared/functions';
import { guardsAround } from '../shared/guards/layers';
import { guardsOfHandler } from '../shared/guards/judge';
import { handlerOf } from '../shared/routing/handlers';
import { calledBack, option } from '../shared/values';
import { nameOfObjectType, POTHOS_ROOT } from './schema/built';
import { isRootType, ROOT_TYPES } from './schema/types';

/** Schemas that are built in code, with Pothos or with the classes of graphql-js. */
export const schemaBuilders: Framework = {
  name: 'graphql builders',
  language: 'javascript',
  packages: ['@pothos/core', 'graphql'],

  onCall(call, tracer) {
    const isBuilding = call.name === 'GraphQLObjectType' || POTHOS_ROOT.test(call.name ?? '');
    const callee = isBuilding ? known(call.callee) : undefined;
    if (!is(callee, 'external')) return;
    if (callee.package === '@pothos/core') readPothosCall(tracer, call, callee);
    else if (callee.package === 'graphql') readObjectType(tracer, call);
  },
};

function readObjectType(tracer: Tracer, call: Call): void {
  const { evaluator } = tracer;
  const type = nameOfObjectType(call) ?? '';
  if (!isRootType(type)) return;
  const fields = calledBack(call, option(evaluator, call.at(0), 'fields')) ?? null;
  for (const name of keysOf(evaluator, fields))
    addField(tracer, call, `${type}.${name}`, evaluator.member(fields, name), []);
}

function readPothosCall(tracer: Tracer, call: Call, method: ExternalValue): void {
  const { evaluator } = tracer;
  const [, operation, form] = POTHOS_ROOT.exec(call.name ?? '') ?? [];
  const type = ROOT_TYPES[operation as keyof typeof ROOT_TYPES];
  const built = (thunk: Value | undefined): Value => callBack(call, thunk, [externalStep(method, '=>', {})]);
  const ofType = form === 'Type' ? scopesIn(call, call.at(0)) : [];

  const add = (name: string | undefined, field: Value): void => {
    const maker = is(field, 'external') ? field.call : undefined;
    if (name === undefined || !is(field, 'external') || !maker) return;
    const isWithAuth = stepsOf(field).some((step) => step.name === 'withAuth');
    const inherited = option(evaluator, maker.at(0), 'skipTypeScopes') === true ? [] : ofType;
    const guards = [...inherited, ...(isWithAuth ? [{ name: 'withAuth' }] : []), ...scopesIn(call, maker.at(0))];
    addField(tracer, maker, `${type}.${name}`, maker.at(0), guards);
  };

  if (form === 'Field') return add(plainText(call.at(0)), built(call.at(1)));
  const thunks = form === 'Type' ? [option(evaluator, call.at(0), 'fields'), call.at(1)] : [call.at(0)];
  for (const fields of thunks.map(built))
    for (const name of keysOf(evaluator, fields)) add(name, evaluator.member(fields, name));
}

/** What Pothos's scope-auth plugin asks for. */
function scopesIn({ evaluator }: Call, options: Value | undefined): Guard[] {
  const scopes = option(evaluator, options, 'authScopes');
  if (!is(scopes, 'object') && !is(scopes, 'function')) return [];
  const args = keysOf(evaluator, scopes).sort();
  return [{ name: 'authScopes', ...(args.length > 0 && { args }) }];
}

function addField(tracer: Tracer, call: Call, name: string, options: Value | undefined, declared: Guard[]): void {
  const resolver = option(tracer.evaluator, options, 'subscribe') ?? option(tracer.evaluator, options, 'resolve');
  const delegate = delegateOf(tracer, resolver);
  const handler = delegate ?? handlerOf(resolver);
  const isInline = handler === undefined && is(resolver, 'function');
  const guards = [
    ...declared,
    ...guardsAround(tracer, resolver),
    ...(isInline ? guardsOfHandler(tracer, resolver) : []),
  ];
  addEntry(tracer, call, { entry: 'graphql', name, framework: 'graphql', handler, guards });
}

/** The function that `(root, args, context) => resolve(root, args, context)` hands its work to. */
function delegateOf(tracer: Tracer, resolver: Value | undefined): NodeId | undefined {
  const [only, ...others] = is(resolver, 'function') ? callsIn(tracer, resolver) : [];
  return only && others.length === 0 && !symbolOf(resolver) ? handlerOf(only.callee) : undefined;
}
