import * as z from 'zod';
import type { Location } from '../../../model/ids';
import { inlineCode } from '../../../text/markdown';

/** A list that says when it was cut short. */
export interface Page<Item> {
  items: Item[];
  total: number;
  truncated: boolean;
}

export interface Paging {
  limit?: number;
  offset?: number;
}

export const pagingFields = {
  limit: z.int().positive().optional().describe('List at most this many.'),
  offset: z.int().nonnegative().optional().describe('Skip this many first.'),
};

export function pageOf<Item>(all: readonly Item[], { limit = Infinity, offset = 0 }: Paging): Page<Item> {
  const items = all.slice(offset, offset + limit);
  return { items, total: all.length, truncated: items.length < all.length };
}

/** The closing line of a list that was cut, if it was. */
export function pageNote({ items, total, truncated }: Page<unknown>): string[] {
  return truncated ? ['', `Showing ${items.length} of ${total}. Raise the limit, or give an offset, for more.`] : [];
}

/** Writes places as `path:line`, with their repository in front only where `all` lie in several. */
export function placeWriter(
  all: readonly { repo: string }[],
  namesRepositories = false,
): (place: Omit<Location, 'line'> & { line?: number }) => string {
  const isMixed = namesRepositories || all.some(({ repo }) => repo !== all[0]?.repo);
  return ({ repo, path, line }) => inlineCode(`${isMixed ? `${repo}:` : ''}${path}${line ? `:${line}` : ''}`);
}
