import type { RequestTest } from '../../../../model/surface';
import { type Call, type ExternalValue, is, stepsOf, type Value } from '../../../api';
import { option, plainTextsIn } from '../../values';
import { fitsMatcher, isAmong, listedIn } from './comparisons';
import { all, any } from './request-test';

/** The requests for which `unless` or Hono's `except` leaves out a guard. Undefined for other middleware. */
export function sparedByLibrary(middleware: ExternalValue): RequestTest | undefined {
  const unless = stepsOf(middleware).find(({ call }) => call?.name === 'unless')?.call;
  if (unless) return sparedByUnless(unless);
  const except =
    middleware.module === 'hono/combine' && middleware.call?.name === 'except' ? middleware.call : undefined;
  return except && any(listedIn(except.at(0)).map(fitsWildcard));
}

/** Hono's `/api/*` takes in `/api` too. */
function fitsWildcard(path: Value): RequestTest {
  return fitsMatcher(typeof path === 'string' ? path.replace(/\/?\*$/, '/:rest*') : path);
}

/** The options of `express-unless` and `koa-unless`. */
function sparedByUnless({ evaluator, args: [options] }: Call): RequestTest {
  const listed = (holder: Value | undefined, ...names: string[]): Value[] =>
    names.flatMap((name) => option(evaluator, holder, name) ?? []).flatMap(listedIn);
  const isSpared = (rule: Value): RequestTest => {
    if (!is(rule, 'object')) return isAmong('wholePath', [rule]);
    const methods = listed(rule, 'methods', 'method');
    return all([isAmong('wholePath', listed(rule, 'url')), methods.length === 0 || isAmong('method', methods)]);
  };
  const endings = plainTextsIn(option(evaluator, options, 'ext'));
  const hasOwnTest = !is(options, 'object') || options.keys().includes('custom');
  return any([
    ...listed(options, 'path').map(isSpared),
    isAmong('method', listed(options, 'method')),
    isAmong('wholePath', endings, ['', '$']),
    hasOwnTest && { part: 'path' },
  ]);
}
