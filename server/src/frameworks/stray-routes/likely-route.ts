import type { NodeId } from '../../model/ids';
import { type Guard, UNKNOWN_FRAMEWORK } from '../../model/surface';
import type { Call, Tracer } from '../api';
import { fromColonSyntax, fromConverterSyntax, UNKNOWN_PREFIX } from '../shared/routing/patterns';
import { addEndpoint, httpMethod } from '../shared/routing/routers';

interface LikelyRoute {
  methods: string[];
  path: string;
  handler: NodeId | undefined;
  guards: Guard[];
}

/** Its router may have any prefix, unless the path begins as whole ones do. */
export function addLikelyRoute(tracer: Tracer, call: Call, { methods, path, handler, guards }: LikelyRoute): void {
  const written = fromColonSyntax(fromConverterSyntax(path));
  const endpoint = {
    framework: UNKNOWN_FRAMEWORK,
    path: /^\/?api\//.test(written) ? written : UNKNOWN_PREFIX + written,
    at: tracer.locate(call.file, call.facts.line),
    handler,
    middleware: [],
    guards,
  };
  for (const method of methods)
    addEndpoint(tracer, { ...endpoint, method: httpMethod(method), isGuess: true, isFallback: true });
}
