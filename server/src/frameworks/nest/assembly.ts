import type { NodeId } from '../../model/ids';
import { fillHoles, holeFor } from '../api';
import { type AssemblyInput, findingsOf } from '../shared/assembly-input';
import type { EndpointFinding } from '../shared/routing/findings';
import {
  type NestApplication,
  type NestMiddleware,
  type NestModule,
  type NestModulePrefix,
  type NestRoute,
  type NestSetting,
  NEUTRAL_VERSION,
} from './findings';
import { guardsOfMiddleware, isTargeted } from './middleware';

interface Application extends NestApplication {
  /** Those that its root module reaches. */
  controllers: Set<NodeId>;
}

/** Gives each controller's routes the prefixes and versions of the applications that serve it. */
export function nestEndpoints(input: AssemblyInput): EndpointFinding[] {
  const modules = modulesOf(input);
  const applications = applicationsOf(input);
  const settings = new Map(findingsOf<NestSetting>(input, 'nest-setting').map(({ key, text }) => [key, text]));
  const settle = (path: string): string =>
    fillHoles(path, (name) => {
      const key = name.replace(/^config /, '');
      return (key === name ? undefined : settings.get(key)) ?? holeFor(key);
    });
  const allMiddleware = findingsOf<NestMiddleware>(input, 'nest-middleware');
  const modulePrefixes = new Map<NodeId, string>();
  for (const { module, prefix } of findingsOf<NestModulePrefix>(input, 'nest-module-prefix')) {
    for (const controller of modules.get(module)?.controllers ?? []) modulePrefixes.set(controller, prefix);
  }

  return findingsOf<NestRoute>(input, 'nest-route').flatMap((route) => {
    const { method, at, handler, middleware, runs, checks, guardGroups, sharedHandlers } = route;
    const path = settle(`${modulePrefixes.get(route.controller) ?? ''}/${route.path}`);
    return servedBy(route, applications).flatMap((application) => {
      const { globalPrefix, uriVersioning: versioning } = application ?? {};
      const isExcluded = globalPrefix?.excluded.some((it) => isTargeted(it, route, path));
      const versions = versioning ? (route.versions ?? versioning.defaults) : [NEUTRAL_VERSION];
      return versions.map((version): EndpointFinding => {
        const segment = version && `${versioning?.prefix}${version}`;
        const full = `${isExcluded ? '' : (globalPrefix?.text ?? '')}/${segment}/${path}`;
        const guards = [...guardsOfMiddleware(allMiddleware, route, segment, path), ...(route.guards ?? [])];
        const layers = { middleware, runs, guards, checks, guardGroups, sharedHandlers };
        return { kind: 'endpoint', framework: 'nest', method, path: settle(full), at, handler, ...layers };
      });
    });
  });
}

/** The handlers of the controllers that some application's root module is seen to reach. */
export function registeredHandlers(input: AssemblyInput): Set<NodeId | undefined> {
  const controllers = new Set(applicationsOf(input).flatMap((it) => [...it.controllers]));
  const routes = findingsOf<NestRoute>(input, 'nest-route');
  return new Set(routes.filter(({ controller }) => controllers.has(controller)).map(({ handler }) => handler));
}

function modulesOf(input: AssemblyInput): Map<NodeId, NestModule> {
  return new Map(findingsOf<NestModule>(input, 'nest-module').map((module) => [module.id, module]));
}

function applicationsOf(input: AssemblyInput): Application[] {
  const modules = modulesOf(input);
  const parts = findingsOf<NestApplication>(input, 'nest-application');
  const applications = new Map<string, Application>();
  for (const part of parts.filter(({ rootModule }) => rootModule)) {
    const key = `${part.at.repo}:${part.at.path} ${part.rootModule}`;
    const reached = new Set([part.rootModule ?? '']);
    for (const id of reached) for (const imported of modules.get(id)?.imports ?? []) reached.add(imported);
    const controllers = new Set([...reached].flatMap((id) => modules.get(id)?.controllers ?? []));
    applications.set(key, { ...applications.get(key), ...part, controllers });
  }
  // A function that sets up whatever application it is handed belongs to the nearest.
  for (const { at, globalPrefix, uriVersioning } of parts.filter(({ rootModule }) => !rootModule)) {
    let targets = nearest(at, [...applications.values()]);
    if (targets.length === 0) targets = [{ kind: 'nest-application', at, controllers: new Set() }];
    for (const target of targets) {
      target.globalPrefix ??= globalPrefix;
      target.uriVersioning ??= uriVersioning;
      if (!target.rootModule) applications.set(at.repo, target);
    }
  }
  return [...applications.values()];
}

function servedBy(route: NestRoute, applications: Application[]): (Application | undefined)[] {
  const reaching = applications.filter(({ controllers }) => controllers.has(route.controller));
  const candidates = reaching.length ? reaching : nearest(route.at, applications);
  // A script that creates the application only to read its metadata sets no prefix.
  const configured = candidates.filter(({ globalPrefix, uriVersioning }) => globalPrefix ?? uriVersioning);
  const isScript = ({ at }: Application): boolean => !/(^|\/)(main|server|index|app)\.\w+$/.test(at.path);
  const serving = candidates.filter((it) => configured.length === 0 || configured.includes(it) || !isScript(it));
  return serving.length ? serving : [undefined];
}

function nearest(place: { repo: string; path: string }, applications: Application[]): Application[] {
  const folders = place.path.split('/');
  const closeness = ({ at }: Application): number =>
    at.path.split('/').findIndex((part, depth) => part !== folders[depth]) >>> 0;
  const own = applications.filter(({ at }) => at.repo === place.repo);
  const best = Math.max(...own.map(closeness));
  return own.filter((it) => closeness(it) === best);
}
