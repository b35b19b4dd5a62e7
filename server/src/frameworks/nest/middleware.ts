import type { Guard } from '../../model/surface';
import { type Call, is, symbolOf, type Tracer, type Value } from '../api';
import { guardsAmong } from '../shared/guards/layers';
import { fromColonSyntax, patternCovers } from '../shared/routing/patterns';
import { chainOf } from '../shared/tables/reading/chains';
import { flattened, option, textsIn } from '../shared/values';
import type { NestMiddleware, NestRoute, NestTarget } from './findings';
import { addGlobalHooks } from './guards';

/** A module's `consumer.apply(Middleware).exclude(…).forRoutes(…)`. */
export function readMiddleware(call: Call, tracer: Tracer): void {
  const chain = call.name === 'forRoutes' ? chainOf(call) : [];
  const argumentsOf = (name: string): Value[] => chain.flatMap((link) => (link.name === name ? link.args : []));
  addGlobalHooks(tracer, argumentsOf('apply'));
  const guards = argumentsOf('apply').flatMap((it) => guardsAmong(tracer, it));
  if (guards.length === 0) return;
  const [targets, excluded] = [targetsIn(call, argumentsOf('forRoutes')), targetsIn(call, argumentsOf('exclude'))];
  tracer.emit<NestMiddleware>({ kind: 'nest-middleware', repo: call.file.repo, guards, targets, excluded });
}

/** Each is a controller, a path, or a path with a method. */
export function targetsIn({ evaluator }: Call, values: (Value | undefined)[]): NestTarget[] {
  return values
    .flatMap((it) => flattened(it))
    .flatMap((target): NestTarget[] => {
      if (is(target, 'class')) return [{ controller: symbolOf(target) }];
      const method = option(evaluator, target, 'method');
      const paths = textsIn(is(target, 'object') ? option(evaluator, target, 'path') : target);
      return paths.map((path) => ({
        path: fromColonSyntax(path),
        method: is(method, 'external') ? method.name : undefined,
        hasVersion: (is(target, 'object') && target.keys().includes('version')) || undefined,
      }));
    });
}

export function isTargeted(
  { controller, path, method = 'ALL' }: NestTarget,
  route: NestRoute,
  routePath: string,
): boolean {
  if (path === undefined) return controller === route.controller;
  return (method === 'ALL' || method === route.method) && patternCovers(path, routePath);
}

export function guardsOfMiddleware(
  all: readonly NestMiddleware[],
  route: NestRoute,
  version: string,
  path: string,
): Guard[] {
  // A bare path is mounted as a prefix.
  const widened = (it: NestTarget): NestTarget => (it.path !== undefined && !it.method ? { path: `${it.path}/*` } : it);
  const reaches = (it: NestTarget): boolean => isTargeted(it, route, it.hasVersion ? path : `${version}/${path}`);
  const covers = ({ repo, targets, excluded }: NestMiddleware): boolean =>
    repo === route.at.repo && targets.map(widened).some(reaches) && !excluded.some(reaches);
  return all.filter(covers).flatMap(({ guards }) => guards);
}
