import * as z from 'zod';
import { IndexedText } from '../../changes/indexed-text';
import { completenessOf } from '../../coverage/blind-spot';
import { guardSpots } from '../../coverage/guard-spots';
import { blindSpotsOfList } from '../../coverage/project-spots';
import { defineOperation } from '../operation';
import { renderBlindSpots } from './answers/blind-spots';
import { renderEntries, unguardedField } from './answers/entries';
import { pageNote, pageOf, pagingFields } from './answers/lists';
import { calledEntries, unseenCallers } from './answers/uncalled';

export const routes = defineOperation({
  description: 'List the HTTP routes, each with its full path, handler, guards and middleware.',
  input: z.object({
    filter: z.string().optional().describe('Only routes whose method and path hold this text.'),
    uncalled: z.boolean().default(false).describe('Only routes that no known client calls.'),
    unguarded: unguardedField,
    ...pagingFields,
  }),
  command: { positionals: ['filter'], example: 'ai-context routes /api/users' },
  async run(session, { filter = '', uncalled, unguarded, ...paging }, call) {
    const text = new IndexedText(session.project, await session.index(call));
    const surface = text.index.surface();
    const called = uncalled ? calledEntries(surface) : new Set();
    const wanted = surface.nodes.route.filter(
      ({ id, name, guards }) =>
        !called.has(id) && !(unguarded && guards.length > 0) && name.toLowerCase().includes(filter.toLowerCase()),
    );
    const spots = [
      ...blindSpotsOfList(text, ['route']),
      ...(uncalled ? unseenCallers(text, wanted) : []),
      ...(unguarded ? guardSpots(text.index) : []),
    ];
    return { ...pageOf(wanted, paging), ...completenessOf(spots) };
  },
  render: (page) =>
    [
      ...(page.total ? renderEntries(page.items) : ['No routes found.']),
      ...pageNote(page),
      ...renderBlindSpots(page),
    ].join('\n'),
});
