import {
  argumentList,
  type Call,
  type CodeFile,
  enter,
  type FunctionValue,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../../api';
import { mayBeReached } from '../functions';
import type { GlobalGuardFinding } from '../routing/findings';
import { calleeOf } from '../rules/call-pattern';
import { plainTextsIn } from '../values';
import { isGuard } from './judge';
import { isRefusingCall } from './refusals';

const PATH_LITERAL = /(?<=['"`])\/[\w/-]*/g;
const OTHER_PATH = '/~';
const MAX_PATHS = 60;

/**
 * Which paths middleware can refuse, found by running it on each path that its files name. Undefined where that tells
 * no path from another, since it then picks them in a way that is not understood.
 */
export function guardedPaths(tracer: Tracer, parts: FunctionValue[]): GlobalGuardFinding['byPath'] {
  const isGuarded = (path: string): boolean => parts.some((part) => mayRefuse(tracer, part, path));
  const named = [...new Set(parts.flatMap(({ file }) => pathsNamedIn(tracer, file)))].sort(
    (a, b) => b.length - a.length,
  );
  const byPath = named.slice(0, MAX_PATHS).flatMap((path): [string, boolean][] =>
    path === '/'
      ? [[path, isGuarded(path)]]
      : [
          [path, isGuarded(path)],
          [`${path}/*`, isGuarded(path + OTHER_PATH)],
        ],
  );
  const byDefault = isGuarded(OTHER_PATH);
  return byPath.some(([, guarded]) => guarded !== byDefault) ? [...byPath, ['/*', byDefault]] : undefined;
}

/** In its text, and in the constants that it imports. */
function pathsNamedIn({ evaluator }: Tracer, file: CodeFile): string[] {
  const module = evaluator.moduleFrame(file);
  const constants = file.code.bindings.flatMap(({ scope }, at) =>
    scope === 0 ? plainTextsIn(evaluator.evaluate(at, module)) : [],
  );
  const text = evaluator.codebase.source.read(file.repo, file.path) ?? '';
  const written = [text, ...constants.map((it) => `'${it}`)].flatMap((it) => it.match(PATH_LITERAL) ?? []);
  return written.map((path) => path.replace(/(?<=.)\/$/, ''));
}

function mayRefuse(tracer: Tracer, middleware: FunctionValue, path: string): boolean {
  const { evaluator } = tracer;
  const request = requestFor(path);
  const frame = enter(middleware, argumentList([request, request]));
  const { calls } = middleware.file.scope(middleware.scope);
  const refuses = (call: Call): boolean => isRefusingCall(call.file, call.facts) || isGuard(tracer, calleeOf(call), 1);
  return calls.map((index) => evaluator.callAt(frame, index)).some((call) => mayBeReached(call) && refuses(call));
}

/** Each framework keeps the path under names of its own. A URL reads as its text. */
function requestFor(path: string): Value {
  const get = (name: string): Value => {
    if (/^(url|nextUrl|path)$/.test(name)) return path;
    return /^(event|request|req|node)$/.test(name) ? request : UNKNOWN;
  };
  const request: Value = { kind: 'object', get, keys: () => [] };
  return request;
}
