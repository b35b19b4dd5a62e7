import type { Location } from '../../../../model/ids';
import type { Guard } from '../../../../model/surface';
import { segmentsOf } from '../../routing/middleware-paths';
import { holdsFor, type Request } from './request-test';

/** What a parameter may be, for the patterns that tell kinds of ids apart. */
const SAMPLE_VALUES = ['7', 'abc', '0b7c3a52-5d1e-4f6a-9c28-7e41d9f0a6b3', '65f1c2d3e4a5b6c7d8e9f0a1'];
const MAX_PATH = 120;

export interface Requested {
  pattern: string;
  method: string;
  /** Its path may be written with a slash at the end, which its pattern leaves out. */
  mayEndInSlash?: boolean;
  at: Location;
  aliases?: string[];
}

/** The guards that apply to an entry. One that lets some method through leaves an entry for any method open. */
export function guardsThatPick(guards: readonly Guard[], entry: Requested): Guard[] {
  const methods = entry.method === 'ANY' ? ['GET', 'POST'] : [entry.method === 'WS' ? 'GET' : entry.method];
  return guards.flatMap(({ picks = true, mountDepth = 0, ...guard }): Guard[] => {
    if (typeof picks === 'boolean') return [picks ? guard : { ...guard, isUnlisted: true }];
    const isPicked = (method: string): boolean =>
      holdsFor(picks, requestFor({ ...entry, method }, mountDepth)) !== false;
    return methods.every(isPicked) ? [guard] : [];
  });
}

/** The same guards, in a router that is mounted at `prefix`. */
export function mountedAt(prefix: string, guards: readonly Guard[]): Guard[] {
  return guards.map((it) =>
    it.mountDepth === undefined ? it : { ...it, mountDepth: it.mountDepth + segmentsOf(prefix).length },
  );
}

/** The same guards, which do not see this prefix or that of any router above. */
export function blindTo(prefix: string, guards: readonly Guard[]): Guard[] {
  return guards.map((it) => (it.picks === undefined ? it : { ...it, mountDepth: segmentsOf(prefix).length }));
}

function requestFor({ pattern, method, at, aliases = [], mayEndInSlash }: Requested, mountDepth: number): Request {
  const pathsOf = (segments: string[]): string[] => {
    const paths = SAMPLE_VALUES.map((value) =>
      `/${segments.join('/')}`.replace(/\{[^}]*\}|\*/g, value).slice(0, MAX_PATH),
    );
    return [...new Set(paths)].flatMap((it) => (mayEndInSlash ? [it, `${it}/`] : it));
  };
  const segments = segmentsOf(pattern);
  // SvelteKit names a route for its folder.
  const folder = /src\/routes(\/.*?)\/?\+[^/]*$/.exec(at.path)?.[1];
  return {
    path: pathsOf(segments.slice(mountDepth)),
    wholePath: pathsOf(segments),
    method: [method],
    view: folder ? [folder] : aliases,
  };
}
