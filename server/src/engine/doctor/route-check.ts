import { UNKNOWN_PART } from '../../model/surface';
import { count } from '../../text/plural';
import type { Check } from './check';

/** Routes with a part that the code does not settle, and the `env:` values that would. */
export const checkRoutes: Check = async ({ session }) => {
  const routes = (await session.storedIndex())?.surface().nodes.route ?? [];
  const unknown = routes.filter(({ pattern }) => pattern.includes(UNKNOWN_PART));
  const [example] = unknown.toSorted((a, b) => Number(!a.unknownEnv) - Number(!b.unknownEnv));
  if (!example) return routes.length ? { status: 'ok', message: 'Every route has its full path.' } : undefined;
  const names = [...new Set(unknown.flatMap(({ unknownEnv = [] }) => unknownEnv))];
  const remedy = names.length
    ? `Set ${names.join(', ')} under env: in ai-context.yaml to settle ${count(unknown.filter((it) => it.unknownEnv).length, 'route')}.`
    : 'They are mounted or named at run time, so no setting would settle them.';
  const place = `${example.method} ${example.pattern} at ${example.path}:${example.line}`;
  return {
    status: 'warn',
    message: `Part of the path is unknown for ${count(unknown.length, 'route')}, such as ${place}. ${remedy}`,
  };
};
