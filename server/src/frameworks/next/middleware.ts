import type { RequestTest } from '../../model/surface';
import { is, known, type Tracer, type Value } from '../api';
import { addAppMiddleware } from '../shared/guards/app-middleware';
import { fitsMatcher } from '../shared/guards/picking/comparisons';
import { any } from '../shared/guards/picking/request-test';
import { flattened, option } from '../shared/values';
import { refusedByOptions } from './sign-in-libraries';

/** `middleware.ts`, which Next.js 16 calls `proxy.ts`, guards the paths of its matcher if it can refuse. */
export function readMiddleware(tracer: Tracer, folder: string, basePath: string): void {
  const { file, evaluator } = tracer;
  const name = ['middleware', 'proxy', 'default'].find((it) => file.exports.has(it));
  if (name === undefined) return;
  const exported = (wanted: string): Value => evaluator.member({ kind: 'module', file }, wanted);
  const value = known(exported(name));
  const matchers = file.exports.has('config') ? flattened(option(evaluator, exported('config'), 'matcher')) : [];
  addAppMiddleware(tracer, {
    name: name === 'default' ? 'middleware' : name,
    value,
    refused: is(value, 'external') ? refusedByOptions(evaluator, value) : undefined,
    group: 'next',
    folder,
    basePath,
    runsFor: matchers.length === 0 || any(matchers.map(requestsOf)),
  });
}

/** A caller can leave out a header or a cookie that a matcher asks for. */
function requestsOf(matcher: Value): RequestTest {
  if (!is(matcher, 'object')) return fitsMatcher(matcher);
  return !matcher.keys().includes('has') && fitsMatcher(matcher.get('source'));
}
