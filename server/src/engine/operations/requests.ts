import * as z from 'zod';
import { inlineCode } from '../../text/markdown';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { defineOperation } from '../operation';

export const requests = defineOperation({
  description: 'List the HTTP calls that clients make, and the routes that they reach.',
  input: z.object({
    unmatched: z.boolean().default(false).describe('Only calls that match no route.'),
    ...pagingFields,
  }),
  command: { example: 'ai-context requests --unmatched' },
  async run(session, { unmatched, ...paging }, call) {
    const all = (await session.index(call)).surface().requests;
    return pageOf(unmatched ? all.filter(({ routes }) => routes.length === 0) : all, paging);
  },
  render(page) {
    if (page.total === 0) return 'No such calls found.';
    const place = placeWriter(page.items);
    const lines = page.items.map((request) => {
      const reached = request.routes.map((id) => inlineCode(id.replace(/^route:[^:]*:/, ''))).join(', ');
      return `- ${place(request)} ${inlineCode(`${request.method} ${request.url}`)} → ${reached || 'no route'}`;
    });
    return [...lines, ...pageNote(page)].join('\n');
  },
});
