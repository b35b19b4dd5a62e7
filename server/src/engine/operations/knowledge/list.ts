import * as z from 'zod';
import { recordsAbout } from '../../../knowledge/about';
import { publishKnowledge } from '../../../knowledge/publish';
import { UserError } from '../../../model/errors';
import { ORIGINS } from '../../../model/knowledge';
import { escapeMarkdown } from '../../../text/markdown';
import { checkoutOf } from '../../session/checkout';
import { pageNote, pageOf, pagingFields } from '../answers/lists';
import { defineOperation } from '../../operation';
import { targetField } from '../answers/targets';
import { categoryField, idField, targetsOf } from './fields';
import { renderSkipped, renderStanding, statusField } from './listing';

export const knowledgeList = defineOperation({
  description: 'List the claims and constraints, each with its status in this checkout.',
  input: z.object({
    target: targetField.optional().describe('Only those about this file, symbol, route or table.'),
    id: idField.optional().describe('Only this one.'),
    status: statusField,
    category: categoryField.optional().describe('Only those of this category.'),
    origin: z.enum(ORIGINS).optional().describe('Only those of this origin.'),
    ...pagingFields,
  }),
  command: { positionals: ['target'], example: 'ai-context knowledge list --status STALE' },
  async run(session, { target, id, status, category, origin, ...paging }, call) {
    const checkout = await checkoutOf(session, call);
    const { entries, problems } = await publishKnowledge(checkout, call);
    if (id !== undefined && !entries.some((it) => it.id === id))
      throw new UserError('not-found', `There is no entry ${id}.`, 'List them all to see their ids.');
    const about =
      target === undefined
        ? entries
        : recordsAbout(checkout.index, entries, targetsOf(session, checkout.index, [target])[0]!);
    const wanted = about.filter(
      (it) =>
        it.id === (id ?? it.id) &&
        it.status === (status ?? it.status) &&
        it.category === (category ?? it.category) &&
        it.origin === (origin ?? it.origin),
    );
    return { ...pageOf(wanted, paging), problems };
  },
  render(page) {
    const lines = page.items.flatMap((it) => [
      `- **${it.status}** ${escapeMarkdown(it.claim)} (${it.id}, ${it.category}, ${it.origin})`,
      ...renderStanding(it),
    ]);
    return [...(page.total ? lines : ['No knowledge found.']), ...pageNote(page), ...renderSkipped(page.problems)].join(
      '\n',
    );
  },
});
