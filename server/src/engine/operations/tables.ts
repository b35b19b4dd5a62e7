import * as z from 'zod';
import type { Column } from '../../model/surface';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { defineOperation } from '../operation';

export const tables = defineOperation({
  description: 'List the database tables, with their columns and relations.',
  input: z.object({
    filter: z.string().optional().describe('Only tables whose name holds this text.'),
    ...pagingFields,
  }),
  command: { positionals: ['filter'], example: 'ai-context tables user' },
  async run(session, { filter = '', ...paging }, call) {
    const all = (await session.index(call)).surface().nodes.table;
    return pageOf(
      all.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())),
      paging,
    );
  },
  render(page) {
    if (page.total === 0) return 'No tables found.';
    const place = placeWriter(page.items);
    const lines = page.items.map(
      (table) =>
        `- ${inlineCode(table.name)}${table.certainty ? ' (name inferred)' : ''} ${place(table)}\n  ${table.columns.map(renderColumn).join(', ')}`,
    );
    return [...lines, ...pageNote(page)].join('\n');
  },
});

function renderColumn({ name, references }: Column): string {
  return escapeMarkdown(references ? `${name} → ${references.table}` : name);
}
