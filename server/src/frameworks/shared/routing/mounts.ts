import type { Location } from '../../../model/ids';
import { addToList } from '../../../model/list-map';
import type { Guard } from '../../../model/surface';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { mountedAt } from '../guards/picking/assemble';
import { withoutLessInformed } from '../traces';
import type { MiddlewareFinding, MountFinding, RouterFinding } from './findings';
import { mayOverlap, middlewareFor } from './middleware-paths';
import { UNKNOWN_PREFIX } from './patterns';

/** One way in which requests reach a router. */
export interface Placement {
  prefix: string;
  middleware: string[];
  guards: Guard[];
  /** The middleware of routers above that covers only some of what is served here, each with its whole prefix. */
  narrower: MiddlewareFinding[];
  /** False where the chain of mounts ends at a router that nothing is seen to serve. */
  isServed: boolean;
}

const MAX_PLACEMENTS = 50;

/** Where each router is mounted, through any number of other routers. */
export class Mounts {
  private readonly routers = new Map<string, RouterFinding>();
  private readonly mounts = new Map<string, MountFinding[]>();
  /** By parent, those that let requests fall through. */
  private readonly children = new Map<string, MountFinding[]>();
  private readonly middleware = new Map<string, MiddlewareFinding[]>();
  private readonly passed = new Map<string, MiddlewareFinding[]>();

  constructor(input: AssemblyInput) {
    for (const router of findingsOf<RouterFinding>(input, 'router'))
      this.routers.set(router.id, { ...this.routers.get(router.id), ...router });
    const all = findingsOf<MountFinding>(input, 'mount');
    const mounted = new Set(withoutLessInformed(all).map(({ child }) => child));
    for (const mount of withoutLessInformed(all, ({ parent }) => mounted.has(parent))) {
      addToList(this.mounts, mount.child, mount);
      if (mount.fallsThrough) addToList(this.children, mount.parent, mount);
    }
    for (const finding of findingsOf<MiddlewareFinding>(input, 'middleware')) {
      const routers = finding.isOfApplication ? this.topsOf(finding.router) : [finding.router];
      for (const router of routers) addToList(this.middleware, router, finding);
    }
  }

  /** Where the chains of mounts above a router end. */
  private topsOf(router: string): string[] {
    const above = new Set([router]);
    for (const id of above) for (const { parent } of this.mounts.get(id) ?? []) above.add(parent);
    return [...above].filter((id) => !this.mounts.has(id));
  }

  isMounted(id: string): boolean {
    return this.mounts.has(id);
  }

  placements(id: string, below: readonly string[] = []): Placement[] {
    const {
      prefix: own = '',
      middleware: ownMiddleware = [],
      guards = [],
      isRoot,
      isForeign,
      family,
    } = this.routers.get(id) ?? {};
    const seen = this.mounts.get(id)?.filter(({ isGuess }) => !isGuess) ?? [];
    const guessed = this.mounts.get(id) ?? (isRoot || isForeign ? [] : this.computedMountOf(family));
    const likely = seen.length > 0 ? seen : guessed;
    const mounts = likely.filter(({ parent }) => parent !== id && !below.includes(parent));
    const placements = new Map<string, Placement>();
    for (const mount of mounts) {
      const earlier = this.addedBefore(mount.parent, mount.at);
      for (const above of placements.size < MAX_PLACEMENTS ? this.placements(mount.parent, [...below, id]) : []) {
        const prefix = above.prefix + mount.prefix + (mount.replacesPrefix ? '' : own);
        // What depends on the whole path, or on the endpoint, is left to be judged there.
        const inherited = middlewareFor(earlier, mount.prefix).filter((it) => !it.isExact && !it.spared?.length);
        const narrower = earlier
          .filter((it) => !inherited.includes(it) && it.parameter === undefined)
          .map((it) => movedBelow(above.prefix, it))
          .filter((it) => mayOverlap(it.prefix, prefix));
        placements.set(prefix, {
          prefix,
          narrower: [...above.narrower, ...narrower],
          isServed: above.isServed && seen.length > 0,
          middleware: [
            ...above.middleware,
            ...inherited.flatMap((it) => it.names),
            ...(mount.middleware ?? []),
            ...ownMiddleware,
          ],
          guards: [
            ...(mount.isApart ? [] : above.guards),
            ...mountedAt(above.prefix, [...inherited.flatMap((it) => it.guards), ...(mount.guards ?? [])]),
            ...guards,
          ],
        });
      }
    }
    if (placements.size > 0) return [...placements.values()];
    return isForeign
      ? []
      : [
          {
            prefix: (isRoot ? '' : UNKNOWN_PREFIX) + own,
            middleware: ownMiddleware,
            guards,
            narrower: [],
            isServed: isRoot === true,
          },
        ];
  }

  /** If a family's routers are picked at run time in just one place, those that nothing else mounts are likely there. */
  private computedMountOf(family: string | undefined): MountFinding[] {
    const mounts = this.mounts.get(family ?? '') ?? [];
    const places = new Set(mounts.map(({ parent, prefix }) => `${parent} ${prefix}`));
    return places.size === 1 ? mounts.slice(0, 1) : [];
  }

  /** The router's middleware that covers `path` and was added before `at`. */
  middlewareBefore(router: string, path: string, at: Location | undefined, method?: string): MiddlewareFinding[] {
    return middlewareFor(this.addedBefore(router, at), path, method);
  }

  /** As far as one file shows an order. */
  private addedBefore(router: string, at: Location | undefined): MiddlewareFinding[] {
    const own = this.middleware.get(router) ?? [];
    const isEarlier = (it: MiddlewareFinding): boolean =>
      it.at?.path === at?.path && (it.at?.line ?? 0) < (at?.line ?? 0);
    return [
      ...own.filter((it) => !it.at || it.at.path !== at?.path || it.at.line <= at.line),
      ...this.passedOnTheWay(router).filter(isEarlier),
    ];
  }

  /** The guards of the routers that are mounted on this one, as if each stood where its router is mounted. */
  private passedOnTheWay(router: string): MiddlewareFinding[] {
    let passed = this.passed.get(router);
    if (!passed) {
      // Routers may be mounted in a circle.
      this.passed.set(router, []);
      passed = (this.children.get(router) ?? []).flatMap(({ child, prefix, guards = [], at }) => {
        const inside = [...(this.middleware.get(child) ?? []), ...this.passedOnTheWay(child)];
        const base = prefix + (this.routers.get(child)?.prefix ?? '');
        const all = [{ prefix, guards }, ...inside.map((it) => movedBelow(base, it))];
        const guarding = all.filter((it) => it.guards.length > 0);
        return guarding.map((it): MiddlewareFinding => ({
          ...it,
          kind: 'middleware',
          router,
          names: [],
          runs: [],
          at,
        }));
      });
      this.passed.set(router, passed);
    }
    return passed;
  }
}

function movedBelow(prefix: string, middleware: MiddlewareFinding): MiddlewareFinding {
  return { ...middleware, prefix: prefix + middleware.prefix, guards: mountedAt(prefix, middleware.guards) };
}
