import type { EndpointFinding, GlobalGuardFinding } from '../routing/findings';
import { patternCovers } from '../routing/patterns';

/** A handler here refuses wrong credentials, and needs no sign-in. */
const SIGNS_IN =
  /[/.](log-?in|sign-?(in|up)|register|forgot[\w-]*|(reset|recover)[-_]?password|password[-_]?(reset|recovery)|access-token|token|callback|authenticate)(\/\{[^/]*\})*$/i;

/** All that guards an endpoint under one of its patterns, outermost first. */
export function guardsOfRoute(
  endpoint: EndpointFinding,
  pattern: string,
  inherited: string[],
  globalGuards: GlobalGuardFinding[],
): string[] {
  const global = globalGuardsOf(endpoint, pattern, globalGuards);
  const checks = SIGNS_IN.test(pattern) ? [] : (endpoint.checks ?? []);
  const all = [...new Set([...global, ...inherited, ...(endpoint.guards ?? []), ...checks])];
  const onlyReads = ['GET', 'HEAD', 'OPTIONS'].includes(endpoint.method);
  return onlyReads ? all.filter((name) => !/Or(Anon)?ReadOnly$/.test(name)) : all;
}

type Member = Pick<EndpointFinding, 'at' | 'guardGroups'>;

export function globalGuardsOf(member: Member, pattern: string, all: GlobalGuardFinding[]): string[] {
  return all.filter((it) => covers(it, member, pattern)).flatMap(({ guards }) => guards);
}

function covers(finding: GlobalGuardFinding, { at, guardGroups }: Member, pattern: string): boolean {
  const { group, repo, folder = '', only, except = [] } = finding;
  if (!guardGroups?.includes(group) || repo !== at.repo || !at.path.startsWith(folder)) return false;
  return !except.some((it) => pattern.startsWith(it)) && (!only || only.some((it) => patternCovers(it, pattern)));
}
