import type { RequestTest } from '../../model/surface';
import {
  argumentList,
  enter,
  type Evaluator,
  type ExternalValue,
  is,
  known,
  objectOf,
  stepsOf,
  type Value,
} from '../api';
import { fitsMatcher, listedIn } from '../shared/guards/picking/comparisons';
import { resultTest } from '../shared/guards/picking/conditions';
import { NO_SESSION, REQUEST } from '../shared/guards/picking/request-parts';
import { any, not } from '../shared/guards/picking/request-test';
import { option } from '../shared/values';

const STRANGER = objectOf(Object.entries({ auth: NO_SESSION, token: NO_SESSION, request: REQUEST, req: REQUEST }));

/** The requests that a library's middleware refuses because of its options. Undefined where they do not say. */
export function refusedByOptions(evaluator: Evaluator, middleware: ExternalValue): RequestTest | undefined {
  const given = stepsOf(middleware).flatMap(({ call }) => call?.args ?? []);
  const setting = (...path: string[]): Value | undefined =>
    given
      .map((it) => path.reduce<Value | undefined>((holder, name) => option(evaluator, holder, name), it))
      .find((it) => it !== undefined);

  if (middleware.package === 'next-auth') {
    const authorized = known(setting('callbacks', 'authorized') ?? null);
    return is(authorized, 'function')
      ? not(resultTest(evaluator, enter(authorized, argumentList([STRANGER]))))
      : undefined;
  }
  if (middleware.package === '@clerk/nextjs' && middleware.path === 'authMiddleware()')
    return setting('afterAuth') ? undefined : allBut(setting('publicRoutes'), setting('ignoredRoutes'));
  const isWorkOs = middleware.package === '@workos-inc/authkit-nextjs' && setting('middlewareAuth', 'enabled') === true;
  return isWorkOs ? allBut(setting('middlewareAuth', 'unauthenticatedPaths')) : undefined;
}

function allBut(...lists: (Value | undefined)[]): RequestTest {
  const open = lists.filter((it) => it !== undefined).flatMap(listedIn);
  return not(any(open.map(fitsMatcher)));
}
