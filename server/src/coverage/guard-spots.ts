import { signsIn } from '../frameworks/shared/guards/assemble';
import { isHarmlessMiddleware, soundsLikeGuard } from '../frameworks/shared/guards/guard-names';
import { keyOf, symbolId } from '../model/ids';
import { addToList } from '../model/list-map';
import type { ProjectIndex } from '../model/project-index';
import type { Entry, Route } from '../model/surface';
import { type BlindSpot, blindSpot } from './blind-spot';
import { gapSpots } from './gap-spots';

const SIGN_IN = /^POST .*\/(log|sign)[-_]?in$/i;

/** What could change a list of unguarded entries. */
export function guardSpots(index: ProjectIndex): BlindSpot[] {
  return [...gapSpots(index, 'guard'), ...guardsBeforeSignIn(index), ...doubtfulMiddleware(index)];
}

export function isSetAtRunTime(index: ProjectIndex, entry: Entry, middleware: string): boolean {
  return index.symbol(symbolId(keyOf(entry), middleware))?.kind === 'variable';
}

/** Middleware that is named like a guard, or is kept in a variable, may refuse in a way that was not seen. */
function doubtfulMiddleware(index: ProjectIndex): BlindSpot[] {
  const all = index.surface().nodes.route;
  // These were read, and found to spare the open ones.
  const seenToGuard = new Set(all.flatMap(({ guards, middleware }) => guards.filter((it) => middleware.includes(it))));
  const open = all.filter(({ guards, name }) => guards.length === 0 && !signsIn(name));
  const behind = new Map<string, Route[]>();
  for (const route of open) {
    const isDoubtful = (name: string): boolean =>
      soundsLikeGuard(name) || (isSetAtRunTime(index, route, name) && !isHarmlessMiddleware(name));
    for (const name of route.middleware.filter((it) => !seenToGuard.has(it) && isDoubtful(it)))
      addToList(behind, name, route);
  }
  return Array.from(behind, ([name, routes]) => {
    const doubt = soundsLikeGuard(name) ? 'is named like a guard, but' : 'may be set to a guard at run time, and';
    const message = `${name} ${doubt} was not seen to refuse a stranger. Read it: if it does, add { call: NAME, guard: true } under rules: in ai-context.yaml.`;
    return blindSpot('route', name, routes[0] as Route, message, routes.length);
  });
}

/** Nobody could sign in if the middleware before that route refused every stranger. */
function guardsBeforeSignIn(index: ProjectIndex): BlindSpot[] {
  const routes = index.surface().nodes.route;
  return routes
    .filter(({ name }) => SIGN_IN.test(name))
    .flatMap((signIn) => {
      const doubted = signIn.guards.filter((guard) => signIn.middleware.includes(guard));
      const relying = routes.filter(
        (it) =>
          it !== signIn &&
          it.repo === signIn.repo &&
          it.guards.length > 0 &&
          it.guards.every((guard) => doubted.includes(guard)),
      );
      const names = doubted.join(', ');
      const message = `${names} also stands before ${signIn.name}, so it lets some strangers in. Read it: routes with no other guard may be open.`;
      return relying.length > 0 ? blindSpot('route', names, signIn, message, relying.length) : [];
    });
}
