import { instanceOf, is, known, returnTypeOf, type Tracer, type Value } from '../api';
import { memberByDottedName } from '../shared/functions';
import { addGuardGap } from '../shared/gaps';
import { groupOfAll } from '../shared/guards/assemble';
import { guardsAmong } from '../shared/guards/layers';
import { requestsPickedBy } from '../shared/guards/picking/picked-requests';
import { mayBe } from '../shared/guards/picking/request-test';
import type { GlobalGuardFinding } from '../shared/routing/findings';
import { addRequestHooks } from '../shared/routing/request-hooks';

export const LOGIN_MIDDLEWARE = 'django';
const DJANGOS_LOGIN_MIDDLEWARE = 'django.contrib.auth.middleware.LoginRequiredMiddleware';
const FRAMEWORKS = ['django', 'ninja'];
const HOOKS = ['__call__', 'process_request', 'process_view'];

/** One entry of the setting `MIDDLEWARE`. */
export function readMiddleware(tracer: Tracer, path: string): void {
  const name = path.slice(path.lastIndexOf('.') + 1);
  const place = { kind: 'global-guard', repo: tracer.file.repo } as const;
  const middleware = known(memberByDottedName(tracer, path) ?? null);
  for (const framework of FRAMEWORKS) addRequestHooks(tracer, [middleware], { framework });
  const refusing = hooksOf(tracer, middleware).filter(
    (hook) => guardsAmong(tracer, hook).length > 0 && requestsPickedBy(tracer, hook) !== false,
  );
  // Much of it refuses for other reasons, such as a blocked address. No view should be called guarded on a guess.
  const guarding = refusing.filter((hook) => mayBe(requestsPickedBy(tracer, hook) ?? null, true));
  const guards = guarding.flatMap((hook) => guardsAmong(tracer, hook)).map((it) => ({ ...it, name }));
  const groups = guards.length > 0 ? FRAMEWORKS.map(groupOfAll) : [];
  for (const group of groups) tracer.emit<GlobalGuardFinding>({ ...place, group, guards });
  const goesByName = guards.length === 0 && name === 'LoginRequiredMiddleware';
  if (goesByName) tracer.emit<GlobalGuardFinding>({ ...place, group: LOGIN_MIDDLEWARE, guards: [{ name }] });
  // Any but Django's own has a list of open paths.
  if (guarding.length < refusing.length || (goesByName && path !== DJANGOS_LOGIN_MIDDLEWARE)) addGuardGap(tracer, path);
}

/** The methods of a class, or the function that a factory makes. */
function hooksOf({ evaluator }: Tracer, middleware: Value): Value[] {
  const hooks = is(middleware, 'class')
    ? HOOKS.map((name) => evaluator.member(instanceOf(middleware), name))
    : [returnTypeOf(evaluator, middleware)];
  return hooks.map(known).filter((it) => is(it, 'function'));
}
