import { type Call, itemsOf, plainText, stepsOf, type Tracer, type Value } from '../api';
import { addGap } from '../shared/gaps';
import { addRequest } from '../shared/requests/findings';
import type { Ref } from '../shared/tables/findings';
import { snakeCase } from '../shared/tables/naming';
import { externalsOf, option, textOption } from '../shared/tables/reading/values';
import { CORE_MODELS, modelsWrittenBy, ONLY_READS, PLUGIN_MODELS } from './better-auth-endpoints';
import { addUses, refsOfModel } from './models';

const PACKAGE = 'better-auth';

/** The call of `maker` that a value comes from, and the members that lead from there to it. */
function madeBy(maker: string, value: Value | undefined): { made: Call; members: string[] } | undefined {
  const found = externalsOf(value).find((it) => it.package === PACKAGE && it.path.startsWith(`${maker}()`));
  const made = found && stepsOf(found).find(({ path }) => path === `${maker}()`)?.call;
  return found && made && { made, members: found.path.split('.').slice(1) };
}

function tablesOf(auth: Call, models: string[]): Ref[] {
  const [adapter] = externalsOf(option(auth.at(0), 'database'));
  const schema = option(adapter?.call?.at(1), 'schema');
  return models.flatMap((model) => {
    const name = textOption(option(auth.at(0), model), 'modelName') ?? model;
    return refsOfModel(name, option(schema, name) ?? option(schema, `${name}s`));
  });
}

function allTablesOf(auth: Call): Ref[] {
  const plugins = itemsOf(option(auth.at(0), 'plugins')).flatMap(externalsOf);
  return tablesOf(auth, [...CORE_MODELS, ...plugins.flatMap(({ call }) => PLUGIN_MODELS.get(call?.name ?? '') ?? [])]);
}

export function tablesSetUpBy(call: Call): Ref[] {
  const isOurs = call.name === 'betterAuth' && externalsOf(call.callee).some((it) => it.package === PACKAGE);
  return isOurs ? allTablesOf(call) : [];
}

/** For `auth.handler`, or what `toNextJsHandler(auth)` gives. */
export function tablesOfBetterAuth(handler: Value): Ref[] {
  const wrapping = externalsOf(handler)
    .flatMap(stepsOf)
    .find((it) => it.package === PACKAGE && /^to\w+Handler$/.test(it.call?.name ?? ''))?.call;
  const auth = madeBy('betterAuth', wrapping?.at(0) ?? handler);
  return auth && (wrapping || auth.members[0] === 'handler') ? allTablesOf(auth.made) : [];
}

export function readServerCall(call: Call, tracer: Tracer): void {
  const auth = madeBy('betterAuth', call.callee);
  if (!auth || auth.members.some((it) => it.endsWith('()'))) return;
  const [part, method = ''] = auth.members;
  if (part === 'handler') addUses(tracer, tracer.siteOf(call), 'writes', allTablesOf(auth.made));
  if (part !== 'api' || ONLY_READS.test(method)) return;
  const models = modelsWrittenBy(method);
  if (models.length === 0) addGap(tracer, call, { kind: 'write' });
  addUses(tracer, tracer.siteOf(call), 'writes', tablesOf(auth.made, models));
}

/** The client spells its path with its members: `signUp.email()` posts to `/sign-up/email`. */
export function readClientCall(call: Call, tracer: Tracer): void {
  const client = madeBy('createAuthClient', call.callee);
  const last = client?.members.at(-1);
  if (!client || !last || client.members.some((it) => /^(use[A-Z]|\$)|\W$|^checkRolePermission$/.test(it))) return;
  const options = client.made.at(0);
  const ownPath = /^(?:https?:\/\/[^/]+)?(\/.+)$/.exec(plainText(option(options, 'baseURL')) ?? '')?.[1];
  const url = client.members.map((it) => snakeCase(it).replaceAll('_', '-')).join('/');
  const base = ownPath ?? option(options, 'basePath') ?? '/api/auth';
  addRequest(tracer, call, { url, base, method: /^(get|list)/.test(last) ? 'GET' : 'POST', isOptional: true });
}
