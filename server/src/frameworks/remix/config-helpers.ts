import { posix } from 'node:path';
import { arrayOf, type Call, type ExternalValue, is, objectOf, plainText, REPOSITORY_ROOT, type Value } from '../api';
import { firstCallOf, option } from '../shared/values';

/** What the helpers of `routes.ts` give: plain objects with a `path`, a `file` and `children`, or with a `folder`. */
export function configuredRoutes(call: Call, helper: ExternalValue): Value | undefined {
  const { module, name } = helper;
  if (module === '@react-router/fs-routes' && name === 'flatRoutes') return flatFolder(call);
  if (module !== '@react-router/dev/routes') return undefined;
  const [first = null, second = null] = call.args;
  const children = arrayOf(call.args.filter((it) => is(it, 'array')));
  if (name === 'route') return objectOf(Object.entries({ path: first, file: fileOf(call, helper, second), children }));
  if (name === 'index' || name === 'layout')
    return objectOf(Object.entries({ index: name === 'index', file: fileOf(call, helper, first), children }));
  return name === 'prefix' ? arrayOf([objectOf(Object.entries({ path: first, children }))]) : undefined;
}

function flatFolder({ evaluator, args: [options] }: Call): Value {
  const folder = option(evaluator, options, 'rootDirectory') ?? 'routes';
  return arrayOf([
    objectOf(Object.entries({ folder, ignored: option(evaluator, options, 'ignoredRouteFiles') ?? null })),
  ]);
}

/** The helpers that `relative(folder)` gives look for their files in that folder. */
function fileOf({ evaluator }: Call, helper: ExternalValue, written: Value): Value {
  const [folder, name] = [firstCallOf(helper, /^relative$/)?.at(0), written].map(plainText);
  if (folder === undefined || name === undefined) return written;
  return posix.relative(
    posix.join('/', posix.dirname(evaluator.home.path)),
    posix.join('/', folder.replace(REPOSITORY_ROOT, ''), name),
  );
}
