import { isAbsolute, resolve } from 'node:path';
import { UserError } from '../model/errors';
import type { ChunkHead, ChunkKind } from '../model/memory';
import type { Project } from '../model/project';
import { pathWithin, realPath } from '../platform/files';

export interface ChunkFilter {
  agent?: string;
  kind?: ChunkKind;
  conversation?: string;
  branch?: string;
  run?: string;
  /** A file, or a folder above it. */
  file?: string;
  since?: string;
  until?: string;
}

/** Where a filter was typed. */
interface Standpoint {
  project: Project;
  folder: string;
}

const UNIT_MS = { h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** The ISO times that `7d`, `2026-12` or `2026-12-24T10:00Z` stand for. A day or a month counts whole, in UTC. */
export function windowOf({ since, until }: Pick<ChunkFilter, 'since' | 'until'>): { since?: string; until?: string } {
  const window = { since: since && timeOf(since, false), until: until && timeOf(until, true) };
  if (window.since && window.until && window.since > window.until) {
    throw new UserError('usage', `The time window ends (${until}) before it begins (${since}).`, 'Swap the two.');
  }
  return window;
}

function timeOf(given: string, isEnd: boolean): string {
  const text = given.trim();
  const ago = /^(\d{1,5})([hdw])$/.exec(text.toLowerCase());
  if (ago) return new Date(Date.now() - Number(ago[1]) * UNIT_MS[ago[2] as keyof typeof UNIT_MS]).toISOString();
  const [, month, day, clock] = /^(\d{4}-\d\d)(-\d\d)?([T ].+)?$/.exec(text) ?? [];
  const start = new Date(month ? month + (day ?? '') : NaN);
  // Without a zone, JavaScript would take the machine's.
  const time = clock ? new Date(/^.[\d:.]+$/.test(clock) ? `${text}Z` : text) : start;
  if (Number.isNaN(+time) || Number.isNaN(+start) || !start.toISOString().startsWith(month!)) {
    throw new UserError('usage', `${given} is not a time.`, 'Give a date such as 2026-12-24, or an age: 12h, 7d, 2w.');
  }
  if (clock || !isEnd) return time.toISOString();
  return new Date((day ? +time + UNIT_MS.d : time.setUTCMonth(time.getUTCMonth() + 1)) - 1).toISOString();
}

export function chunkTest(filter: ChunkFilter, from: Standpoint): (chunk: ChunkHead) => boolean {
  const { since, until } = windowOf(filter);
  const file = filter.file && fileTest(filter.file, from);
  return (chunk) =>
    (['agent', 'kind', 'branch', 'run'] as const).every((name) => !filter[name] || filter[name] === chunk[name]) &&
    chunk.conversation.startsWith(filter.conversation ?? '') &&
    (!since || chunk.date >= since) &&
    (!until || chunk.date <= until) &&
    (!file || chunk.files.some(file));
}

/** Any whole parts of a path will do. One that is absolute, or begins with `.` or `..`, is also looked for in the project. */
function fileTest(given: string, { project, folder }: Standpoint): (path: string) => boolean {
  const name = given.replaceAll('\\', '/');
  const parts = name.replace(/^\.\/|\/$/g, '');
  const place = isAbsolute(name) || /^\.\.?(?:\/|$)/.test(name) ? realPath(resolve(folder, name)) : undefined;
  const inner = project.repositories.flatMap(({ root }) => (place && pathWithin(root, place)) ?? []);
  return (path) =>
    `/${path.replaceAll('\\', '/')}/`.includes(`/${parts}/`) ||
    inner.some((it) => it === '' || `${path}/`.startsWith(`${it}/`));
}
