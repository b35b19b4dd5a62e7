import type { CodeFile } from '../graph/code-file';
import type { LibraryKnowledge } from '../graph/evaluator/library-knowledge';
import { externalRoot, is, known, objectOf, PROBE } from '../graph/evaluator/values';
import { symbolOf } from '../graph/linker/declarations';
import { type FileKey, keyOf, locationOf, symbolId } from '../model/ids';
import type { Route } from '../model/surface';
import type { Change } from './change';
import type { Inspector } from './inspector';
import type { Client } from './requests';

const ROUTE_MODULE = /(^|[/:])app\/(root|routes\/.*)\.[jt]sx$/;
const TYPED_HOOK = /^use\w*(LoaderData|ActionData|Fetcher)$/;

/** The hooks from which pages of Remix get what a loader or an action returns: its own, and those typed with it. */
export function pageHooksOf(state: Inspector, route: Route): Client[] {
  if (route.framework !== 'remix' || isReshaped(state.codebase.file(keyOf(route)), route)) return [];
  const ownHook = route.method === 'GET' ? 'useLoaderData' : 'useActionData';
  return [...new Set([keyOf(route), ...state.index.filesUsing(keyOf(route))])].flatMap((key) => {
    const tracer = state.tracer(key);
    if (!tracer) return [];
    const { file, evaluator } = tracer;
    const calls = file.code.calls.map((_, index) => evaluator.callAt(evaluator.moduleFrame(file), index));
    const hooks = calls.filter(
      (call) =>
        (key === keyOf(route) && call.name === ownHook) ||
        (TYPED_HOOK.test(call.name ?? '') && symbolOf(call.typeArgs[0]) === route.handler),
    );
    return hooks.map((call) => ({ at: tracer.siteOf(call), callIndex: call.index, isProcedure: false }));
  });
}

/** React Router also hands it to the module's component, as a prop. */
export function pagePropsOf(route: Route): LibraryKnowledge {
  const prop = route.method === 'GET' ? 'loaderData' : 'actionData';
  return {
    parameterValue({ evaluator, frame: { file, scope } }, index) {
      if (route.framework !== 'remix' || index > 0 || file.key !== keyOf(route) || isReshaped(file, route))
        return undefined;
      const page = known(evaluator.member({ kind: 'module', file }, 'default'));
      const isPage = is(page, 'function') && page.file === file && page.scope === scope;
      return isPage ? objectOf([[prop, externalRoot(PROBE, PROBE)]]) : undefined;
    },
  };
}

/** The page then gets what the browser's own function makes of it. */
function isReshaped(module: CodeFile | undefined, { method }: Route): boolean {
  return module?.exports.has(method === 'GET' ? 'clientLoader' : 'clientAction') === true;
}

/** The loader of the root, or of a layout with no path, is no route. These stand in for those that were edited. */
export function layoutLoadersOf({ after, written }: Change): Route[] {
  const routeOf = (key: FileKey): Route[] => {
    const handler = after.index.symbol(symbolId(key, 'loader'));
    if (!handler || after.index.surface().nodes.route.some((it) => it.handler === handler.id)) return [];
    const entry = {
      id: handler.id,
      name: "The layout's loader",
      handler: handler.id,
      ...locationOf(key, handler.line),
    };
    const served = { framework: 'remix', method: 'GET', pattern: '/', guards: [], middleware: [] };
    return [{ kind: 'route', ...entry, ...served, certainty: 'static' }];
  };
  return written.filter((key) => ROUTE_MODULE.test(key)).flatMap(routeOf);
}
