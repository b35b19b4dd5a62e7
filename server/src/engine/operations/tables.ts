import * as z from 'zod';
import { IndexedText } from '../../changes/indexed-text';
import { completenessOf } from '../../coverage/blind-spot';
import { blindSpotsOfList } from '../../coverage/project-spots';
import type { Column } from '../../model/surface';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';
import { renderBlindSpots } from './answers/blind-spots';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';

export const tables = defineOperation({
  description: 'List the database tables, with their columns and relations.',
  input: z.object({
    filter: z.string().optional().describe('Only tables whose name holds this text.'),
    ...pagingFields,
  }),
  command: { positionals: ['filter'], example: 'ai-context tables user' },
  async run(session, { filter = '', ...paging }, call) {
    const text = new IndexedText(session.project, await session.index(call));
    const wanted = text.index
      .surface()
      .nodes.table.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
    return { ...pageOf(wanted, paging), ...completenessOf(blindSpotsOfList(text, ['table'])) };
  },
  render(page) {
    const place = placeWriter(page.items);
    const lines = page.items.map(
      (table) =>
        `- ${inlineCode(table.name)}${table.certainty ? ' (name inferred)' : ''} ${place(table)}\n  ${table.columns.map(renderColumn).join(', ')}`,
    );
    return [...(page.total ? lines : ['No tables found.']), ...pageNote(page), ...renderBlindSpots(page)].join('\n');
  },
});

function renderColumn({ name, references }: Column): string {
  return escapeMarkdown(references ? `${name} → ${references.table}` : name);
}
