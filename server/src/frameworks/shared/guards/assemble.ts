import type { Guard } from '../../../model/surface';
import type { EndpointFinding, GlobalGuardFinding } from '../routing/findings';
import { patternCovers } from '../routing/patterns';
import { withoutRepeats } from './describe';

/** A handler here refuses wrong credentials, and needs no sign-in. */
const SIGNS_IN =
  /[/.](log-?in|sign-?(in|up)|register|forgot[\w-]*|(reset|recover)[-_]?password|password[-_]?(reset|recovery)|access-token|token|callback|authenticate)(\/\{[^/]*\})*$/i;

/** Passport's strategies that are the way in, and so ask for no earlier sign-in. */
const SIGN_IN_STRATEGY =
  /^(local|ldap|saml|oidc|openid|oauth|magic|google|github|gitlab|facebook|twitter|microsoft|apple|discord|linkedin|slack)/i;

export function signsIn(pattern: string): boolean {
  return SIGNS_IN.test(pattern);
}

/** All that guards an endpoint under one of its patterns, outermost first. */
export function guardsOfRoute(
  endpoint: EndpointFinding,
  pattern: string,
  inherited: Guard[],
  globalGuards: GlobalGuardFinding[],
): Guard[] {
  const global = globalGuardsOf(endpoint, pattern, globalGuards);
  const checks = signsIn(pattern) ? [] : (endpoint.checks ?? []);
  const refusesNobody = (it: Guard): boolean => isWayIn(it) || (it.isAboutObject === true && !/\{\w/.test(pattern));
  const own = (endpoint.guards ?? []).map((it): Guard => (refusesNobody(it) ? { ...it, isUnlisted: true } : it));
  const all = withoutRepeats([...global, ...inherited, ...own, ...checks]);
  const onlyReads = ['GET', 'HEAD', 'OPTIONS'].includes(endpoint.method);
  return onlyReads ? all.filter(({ name }) => !/(Or(Anon)?|\| \w*)ReadOnly$/.test(name)) : all;
}

/** `passport.authenticate('local')`, and Nest's `AuthGuard('local')` or `LocalAuthGuard`. */
function isWayIn({ name, args = [] }: Guard): boolean {
  if (/^(passport\.authenticate|AuthGuard)$/.test(name))
    return args.length > 0 && args.every((it) => SIGN_IN_STRATEGY.test(it));
  return /^[A-Z][a-z]+(Hub|Lab)?O?[aA]uthGuard$/.test(name) && SIGN_IN_STRATEGY.test(name);
}

type Member = Pick<EndpointFinding, 'at' | 'guardGroups'>;

export function globalGuardsOf(member: Member, pattern: string, all: GlobalGuardFinding[]): Guard[] {
  return all.filter((it) => covers(it, member, pattern)).flatMap(({ guards }) => guards);
}

function covers(finding: GlobalGuardFinding, { at, guardGroups }: Member, pattern: string): boolean {
  const { group, repo, folder = '', only, except = [], byPath } = finding;
  if (!guardGroups?.includes(group) || repo !== at.repo || !at.path.startsWith(folder)) return false;
  // A form's action is requested under the path of its page.
  const path = pattern.replace(/\?\/.*/, '');
  if (byPath?.find(([it]) => patternCovers(it, path))?.[1] === false) return false;
  return !except.some((it) => pattern.startsWith(it)) && (!only || only.some((it) => patternCovers(it, pattern)));
}
