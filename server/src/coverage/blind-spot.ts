import type { Location } from '../model/ids';
import { addToList } from '../model/list-map';

/** Something that the index does not see. */
export interface BlindSpot extends Location {
  kind: 'framework' | 'language' | 'file' | 'route' | 'request' | 'query' | 'use';
  name: string;
  /** Of the files, routes or places that it stands for. Its location is the first. */
  count: number;
  /** What is not seen, and what to do about it. */
  message: string;
}

/** What an answer says of itself. */
export interface Completeness {
  complete: boolean;
  /** Only those that could change the answer. */
  blindSpots: BlindSpot[];
}

export function blindSpot(
  kind: BlindSpot['kind'],
  name: string,
  { repo, path, line }: Location,
  message: string,
  count = 1,
): BlindSpot {
  return { kind, name, count, repo, path, line, message };
}

/** Each place once, and those that say the same of one file as one. */
export function merged(spots: readonly BlindSpot[]): BlindSpot[] {
  const groups = new Map<string, BlindSpot[]>();
  for (const spot of spots) addToList(groups, [spot.kind, spot.name, spot.repo, spot.path].join('\n'), spot);
  return Array.from(groups.values(), (group) => {
    const places = [...new Map(group.map((it) => [it.line, it])).values()];
    return { ...(group[0] as BlindSpot), count: places.reduce((sum, it) => sum + it.count, 0) };
  });
}

export function completenessOf(spots: readonly BlindSpot[]): Completeness {
  return { complete: spots.length === 0, blindSpots: merged(spots) };
}
