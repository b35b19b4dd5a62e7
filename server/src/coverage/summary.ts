import { IndexedText } from '../changes/indexed-text';
import type { Project } from '../model/project';
import type { IndexReader } from '../store/index-reader';
import { languageNamed } from '../languages';
import { count } from '../text/plural';
import type { BlindSpot } from './blind-spot';
import { allBlindSpots } from './project-spots';

const NOUNS: Record<Exclude<BlindSpot['kind'], 'framework' | 'language'>, [one: string, several: string]> = {
  file: ['skipped file of code', 'skipped files of code'],
  route: ['route that is not settled', 'routes that are not settled'],
  request: ['request with an unknown URL', 'requests with an unknown URL'],
  query: ['query with an unknown table', 'queries with an unknown table'],
  use: ['computed call', 'computed calls'],
};

/** One sentence on what is not seen. Undefined if there is nothing. */
export function summaryOf(spots: readonly BlindSpot[]): string | undefined {
  const named = spots.flatMap((it) => {
    if (it.kind === 'language') return `${count(it.count, 'file')} in ${languageNamed(it.name)?.title ?? it.name}`;
    return it.kind === 'framework' ? it.name : [];
  });
  const counted = Object.entries(NOUNS).flatMap(([kind, nouns]) => {
    const total = spots.reduce((sum, it) => sum + (it.kind === kind ? it.count : 0), 0);
    return total > 0 ? count(total, ...nouns) : [];
  });
  return spots.length > 0 ? `Not seen: ${[...new Set(named), ...counted].join(', ')}.` : undefined;
}

export function coverageOf(project: Project, index: IndexReader): string | undefined {
  return summaryOf(allBlindSpots(new IndexedText(project, index)));
}
