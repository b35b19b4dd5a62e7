import type { Guard } from '../../../model/surface';
import type { EndpointFinding, GlobalGuardFinding } from '../routing/findings';
import { patternCovers } from '../routing/patterns';
import { withoutRepeats } from './describe';
import { letsAnyoneRead } from './guard-names';
import { guardsThatPick } from './picking/assemble';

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
  const checks = signsIn(pattern) ? [] : (endpoint.checks ?? []).filter((it) => !isWayIn(it));
  const refusesNobody = (it: Guard): boolean => isWayIn(it) || (it.isAboutObject === true && !/\{\w/.test(pattern));
  const own = (endpoint.guards ?? [])
    // A check that only some members fail is a guard where a route asks for it, but guards no whole application.
    .map((it): Guard => (it.picks === false ? { ...it, picks: true } : it))
    .map((it): Guard => (refusesNobody(it) ? { ...it, isUnlisted: true } : it));
  // Django's last slash often belongs to the `include` above.
  const mayEndInSlash = endpoint.framework === 'django' || /\w\/$/.test(endpoint.path);
  const all = withoutRepeats(
    guardsThatPick([...global, ...inherited, ...own, ...checks], { ...endpoint, pattern, mayEndInSlash }),
  );
  const onlyReads = ['GET', 'HEAD', 'OPTIONS'].includes(endpoint.method);
  if (onlyReads) return all.filter((it) => !letsAnyoneRead(it));
  // A route that serves every method is open where anyone may read it.
  const isReadable = endpoint.method === 'ANY' && endpoint.servesGet;
  return all.map((it): Guard => (isReadable && letsAnyoneRead(it) ? { ...it, isUnlisted: true } : it));
}

/** `passport.authenticate('local')`, and Nest's `AuthGuard('local')` or `LocalAuthGuard`. */
function isWayIn({ name, args = [] }: Guard): boolean {
  if (/^(passport\.authenticate|AuthGuard)$/.test(name))
    return args.length > 0 && args.every((it) => SIGN_IN_STRATEGY.test(it));
  return /^[A-Z][a-z]+(Hub|Lab)?O?[aA]uthGuard$/.test(name) && SIGN_IN_STRATEGY.test(name);
}

type Member = Pick<EndpointFinding, 'at' | 'framework' | 'guardGroups'>;

/** The group that none of a framework's entries can opt out of. */
export function groupOfAll(framework: string): string {
  return `all of ${framework}`;
}

export function globalGuardsOf(member: Member, pattern: string, all: GlobalGuardFinding[]): Guard[] {
  return all.filter((it) => covers(it, member, pattern)).flatMap(({ guards }) => guards);
}

function covers(finding: GlobalGuardFinding, { at, framework, guardGroups }: Member, pattern: string): boolean {
  const { group, repo, folder = '', only } = finding;
  const isMember = guardGroups?.includes(group) || group === groupOfAll(framework);
  if (!isMember || repo !== at.repo || !at.path.startsWith(folder)) return false;
  return !only || only.some((it) => patternCovers(it, pattern));
}
