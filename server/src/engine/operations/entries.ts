import * as z from 'zod';
import { IndexedText } from '../../changes/indexed-text';
import { completenessOf } from '../../coverage/blind-spot';
import { guardSpots } from '../../coverage/guard-spots';
import { blindSpotsOfList } from '../../coverage/project-spots';
import { flowOf } from '../../model/edge-kinds';
import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { ENTRY_KINDS, NAMED_KINDS, NODE_KINDS, spellingOf } from '../../model/node-kinds';
import { entriesOf, type Entry, type Surface } from '../../model/surface';
import { defineOperation } from '../operation';
import { renderBlindSpots } from './answers/blind-spots';
import { renderEntries, unguardedField } from './answers/entries';
import { pageNote, pageOf, pagingFields } from './answers/lists';
import { calledEntries, unseenCallers } from './answers/uncalled';
import { tables } from './tables';

export const entries = defineOperation({
  description:
    'List the places where work starts (routes, screens, actions, GraphQL fields, jobs, events), each with its handler and guards.',
  input: z.object({
    filter: z.string().optional().describe('Only entries whose name holds this text.'),
    kind: z
      .enum([...ENTRY_KINDS, 'table'])
      .optional()
      .describe('Only this kind; `table` lists the tables instead.'),
    unguarded: unguardedField,
    uncalled: z.boolean().default(false).describe('Only entries that no known code calls or sends to.'),
    ...pagingFields,
  }),
  command: { positionals: ['filter'], example: 'ai-context entries --kind route --unguarded' },
  async run(session, { filter = '', kind, unguarded, uncalled, ...paging }, call) {
    const text = new IndexedText(session.project, await session.index(call));
    const surface = text.index.surface();
    const matches = (name: string): boolean => name.toLowerCase().includes(filter.toLowerCase());
    if (kind === 'table') {
      const used = uncalled ? calledEntries(surface) : new Set();
      const tables = surface.nodes.table.filter(({ id, name }) => matches(name) && !used.has(id));
      return {
        ...pageOf<Entry>([], paging),
        tables: pageOf(tables, paging),
        ...completenessOf(blindSpotsOfList(text, [kind])),
      };
    }
    const called = uncalled ? calledEntries(surface) : new Set();
    const wanted = entriesOf(surface, kind && [kind])
      .filter((entry) => matches(spellingOf(entry)))
      .filter(({ id }) => !called.has(id))
      .filter(
        (entry) => !unguarded || (entry.guards.length === 0 && (kind !== undefined || isCalledFromOutside(entry))),
      );
    const spots = [
      ...blindSpotsOfList(text, kind ? [kind] : ENTRY_KINDS),
      ...(uncalled ? unseenCallers(text, wanted) : []),
      ...(unguarded ? guardSpots(text.index) : []),
    ];
    const completeness = completenessOf(spots);
    return { ...pageOf(atEachHandler(surface, wanted), paging), tables: undefined, ...completeness };
  },
  render: ({ tables: listed, ...page }) =>
    listed
      ? tables.render({ ...page, ...listed })
      : [
          ...(page.total ? renderEntries(page.items) : ['No entries found.']),
          ...pageNote(page),
          ...renderBlindSpots(page),
        ].join('\n'),
});

/** A job or an event is started by the application itself, unless it arrives on a socket. */
function isCalledFromOutside({ kind, framework }: Entry): boolean {
  return !NODE_KINDS[kind].relays || /^(socket\.io|nest-websockets)$/.test(framework);
}

/** An event with several listeners starts work in as many places. */
function atEachHandler(surface: Surface, all: Entry[]): Entry[] {
  const handles = new Map<NodeId, Edge[]>();
  const named = new Set(all.filter(({ kind }) => NAMED_KINDS.includes(kind)));
  for (const edge of named.size > 0 ? surface.edges : [])
    if (flowOf(edge) === 'enters') addToList(handles, edge.from, edge);
  return all.flatMap((entry) => {
    const edges = named.has(entry) ? handles.get(entry.id) : undefined;
    return edges?.map(({ to, repo, path, line }) => ({ ...entry, handler: to, repo, path, line })) ?? entry;
  });
}
