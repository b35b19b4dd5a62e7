import { type Call, is, known, plainText, type Value } from '../api';
import { plainTextsIn } from '../shared/values';

const MAX_NESTING = 6;
/** What django-environ's methods read where they are given no name. */
const DEFAULT_VARIABLES = new Map([
  ['db', 'DATABASE_URL'],
  ['cache', 'CACHE_URL'],
  ['email', 'EMAIL_URL'],
  ['search', 'SEARCH_URL'],
]);

/** The variables that a library of settings reads for this call, without their being its first argument. */
export function variablesOfLibrary(call: Call): string[] {
  const callee = known(call.callee);
  if (!is(callee, 'external')) return [];
  if (callee.package === 'convict') return callee.parent?.call ? [] : variablesInSchema(call.at(0), 0);
  if (callee.package === 'dj_database_url' && callee.name === 'config')
    return plainTextsIn(call.argument('env', 0) ?? 'DATABASE_URL');
  if (callee.package !== 'environ' || call.argument('var', 0) !== undefined) return [];
  if (callee.name === 'Env')
    return (call.facts.keywords ?? []).flatMap(([key]) => (typeof key === 'string' ? key : []));
  const variable = DEFAULT_VARIABLES.get(callee.name?.replace(/_url$/, '') ?? '');
  return variable ? [variable] : [];
}

/** Convict names a setting's variable under `env`. */
function variablesInSchema(schema: Value | undefined, depth: number): string[] {
  if (!is(schema, 'object') || depth > MAX_NESTING) return [];
  const own = plainText(schema.get('env'));
  return own ? [own] : schema.keys().flatMap((key) => variablesInSchema(schema.get(key), depth + 1));
}
