import * as z from 'zod';
import { RouteMatcher } from '../../graph/route-matching';
import type { Location, NodeId } from '../../model/ids';
import { NODE_KINDS, SURFACE_KINDS, type SurfaceKind } from '../../model/node-kinds';
import type { ProjectIndex } from '../../model/project-index';
import { entriesByUrl, entriesOf } from '../../model/surface';
import { inlineCode } from '../../text/markdown';
import { FIELD_PREFIX } from '../../text/search-fields';
import { stemsOf, wordsOf } from '../../text/words';
import { defineOperation } from '../operation';
import { pageOf, pagingFields } from './answers/lists';

/** Something that a person can go to. */
export interface Found extends Location {
  /** As a target. */
  id: string;
  kind: SurfaceKind | 'column' | 'symbol';
  name: string;
  icon: string;
  /** An entry's guards, or a column's type. */
  detail?: string;
}

export const find = defineOperation({
  description:
    'The entries, tables, columns and variables that a few typed words or a pasted URL may mean, best first.',
  input: z.object({
    text: z.string().trim().describe('Words in any order, or a URL.'),
    symbols: z.boolean().default(false).describe('Functions and classes too.'),
    ...pagingFields,
  }),
  async run(session, { text, symbols, ...paging }, call) {
    const index = await session.index(call);
    const all = surfaceOf(index);
    const words = text.toLowerCase().split(/\s+/);
    const holdsAll = ({ kind, name }: Found): boolean =>
      words.every((word) => `${kind}:${name}`.toLowerCase().includes(word));
    const isWhole = ({ name }: Found): number => Number(wordsOf(name).some((word) => words.includes(word)));
    const byWords = [...all, ...(symbols ? symbolsLike(index, text) : [])].filter(holdsAll);
    byWords.sort(
      (a, b) =>
        isWhole(b) - isWhole(a) ||
        Number(a.kind === 'column') - Number(b.kind === 'column') ||
        a.name.length - b.name.length,
    );
    const reached = reachedBy(index, text);
    return pageOf([...new Set([...all.filter(({ id }) => reached.includes(id)), ...(text ? byWords : all)])], paging);
  },
  render: ({ items }) => items.map(({ name }) => `- ${inlineCode(name)}`).join('\n'),
});

/** An entry stands at its handler. */
function surfaceOf(index: ProjectIndex): Found[] {
  const surface = index.surface();
  const entries = entriesOf(
    surface,
    SURFACE_KINDS.filter((kind) => kind !== 'table'),
  ).map((entry): Found => {
    const { id, kind, name, guards, handler } = entry;
    const { repo, path, line } = index.symbol(handler ?? '') ?? entry;
    return { id, kind, name, icon: NODE_KINDS[kind].icon, detail: guards.join(', '), repo, path, line };
  });
  const tables = surface.nodes.table.flatMap(({ id, name, repo, path, line, columns }): Found[] => [
    { id, kind: 'table', name, icon: NODE_KINDS.table.icon, repo, path, line },
    ...columns.map((it): Found => {
      const place = { repo: it.repo, path: it.path, line: it.line };
      return {
        id: `${id}.${it.name}`,
        kind: 'column',
        name: `${name}.${it.name}`,
        icon: 'symbol-field',
        detail: it.type,
        ...place,
      };
    }),
  ]);
  return [...entries, ...tables];
}

const MAX_FILES = 200;

function symbolsLike(index: ProjectIndex, text: string): Found[] {
  const [rarest = []] = stemsOf(text)
    .map((stem) => index.postings(FIELD_PREFIX.symbols + stem))
    .sort((a, b) => a.length - b.length);
  const symbols = rarest
    .slice(0, MAX_FILES)
    .flatMap(({ key }) => (index.file(key)?.role === 'source' ? index.symbolsIn(key) : []));
  return symbols
    .filter(({ kind }) => kind === 'function' || kind === 'method' || kind === 'class')
    .map(({ id, qualifiedName, kind, repo, path, line }) => ({
      id,
      kind: 'symbol',
      name: qualifiedName,
      icon: `symbol-${kind}`,
      repo,
      path,
      line,
    }));
}

/** The routes and screens that a URL reaches. */
function reachedBy(index: ProjectIndex, text: string): NodeId[] {
  const [, method, path] =
    /^(?:([A-Za-z]+)\s+)?(?:https?:\/\/[^/\s]+|localhost(?::\d+)?)?(\/[^\s?#]*)\S*$/.exec(text) ?? [];
  if (path === undefined) return [];
  const all = entriesByUrl(index.surface());
  const methods = method ? [method.toUpperCase()] : [...new Set(all.map((it) => it.method))];
  const matcher = new RouteMatcher(all);
  return methods.flatMap((it) => matcher.match(it, path)?.routes.map(({ id }) => id) ?? []);
}
