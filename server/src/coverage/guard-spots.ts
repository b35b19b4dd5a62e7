import type { ProjectIndex } from '../model/project-index';
import { type BlindSpot, blindSpot } from './blind-spot';
import { gapSpots } from './gap-spots';

const SIGN_IN = /^POST .*\/(log|sign)[-_]?in$/i;

/** What could add to a list of unguarded entries. */
export function guardSpots(index: ProjectIndex): BlindSpot[] {
  return [...gapSpots(index, 'guard'), ...guardsBeforeSignIn(index)];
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
