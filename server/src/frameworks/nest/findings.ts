import type { Location, NodeId } from '../../model/ids';
import type { Guard } from '../../model/surface';
import type { EndpointFinding } from '../shared/routing/findings';

/** A version that has no segment in the path. */
export const NEUTRAL_VERSION = '';

export interface NestRoute extends Pick<
  EndpointFinding,
  'middleware' | 'runs' | 'guards' | 'checks' | 'guardGroups' | 'sharedHandlers'
> {
  kind: 'nest-route';
  controller: NodeId;
  method: string;
  /** The controller's path and the method's. */
  path: string;
  /** Absent where the application's default applies. */
  versions?: string[];
  handler?: NodeId;
  at: Location;
}

/** Routes, as a module or an application picks them. */
export interface NestTarget {
  controller?: NodeId;
  path?: string;
  method?: string;
  /** Without a version, a path is held against the one that has the version's segment. */
  hasVersion?: true;
}

export interface NestMiddleware {
  kind: 'nest-middleware';
  repo: string;
  guards: Guard[];
  targets: NestTarget[];
  excluded: NestTarget[];
}

export interface NestModule {
  kind: 'nest-module';
  id: NodeId;
  controllers: NodeId[];
  imports: NodeId[];
  /** The classes that it provides, with those that it only takes as tokens. */
  providers: NodeId[];
  exports: NodeId[];
  /** Those of TypeORM whose repositories it registers. */
  entities: NodeId[];
  isGlobal: boolean;
}

/** From `RouterModule.register`. */
export interface NestModulePrefix {
  kind: 'nest-module-prefix';
  module: NodeId;
  prefix: string;
}

/** One thing that is known of an application; several findings make up the whole. */
export interface NestApplication {
  kind: 'nest-application';
  /** The file that sets it up. */
  at: Pick<Location, 'repo' | 'path'>;
  rootModule?: NodeId;
  globalPrefix?: { text: string; excluded: NestTarget[] };
  uriVersioning?: { prefix: string; defaults: string[] };
}

/** A value of the configuration service. Reading one gives a hole that is named `config KEY`. */
export interface NestSetting {
  kind: 'nest-setting';
  key: string;
  text: string;
}
