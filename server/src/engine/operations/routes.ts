import * as z from 'zod';
import { inlineCode } from '../../text/markdown';
import { pageNote, pageOf, pagingFields, placeWriter } from '../lists';
import { defineOperation } from '../operation';

export const routes = defineOperation({
  description: 'List the HTTP routes, each with its full path, handler and middleware.',
  input: z.object({
    filter: z.string().optional().describe('Only routes whose method and path hold this text.'),
    uncalled: z.boolean().default(false).describe('Only routes that no known client calls.'),
    ...pagingFields,
  }),
  command: { positionals: ['filter'], example: 'ai-context routes /api/users' },
  async run(engine, { filter = '', uncalled, ...paging }, call) {
    const surface = (await engine.index(call)).surface();
    const called = new Set(uncalled ? surface.requests.flatMap((request) => request.routes) : []);
    const wanted = surface.routes.filter(
      ({ id, method, pattern }) =>
        !called.has(id) && `${method} ${pattern}`.toLowerCase().includes(filter.toLowerCase()),
    );
    return pageOf(wanted, paging);
  },
  render(page) {
    if (page.total === 0) return 'No routes found.';
    const place = placeWriter(page.items);
    const lines = page.items.map(
      (route) =>
        `- ${inlineCode(`${route.method} ${route.pattern}`)} ${place(route)}${route.certainty === 'inferred' ? ' (inferred)' : ''}`,
    );
    return [...lines, ...pageNote(page)].join('\n');
  },
});
