import * as z from 'zod';
import { recordsAbout } from '../../../knowledge/about';
import { publishKnowledge } from '../../../knowledge/publish';
import type { Decision } from '../../../model/knowledge';
import { escapeMarkdown } from '../../../text/markdown';
import { checkoutOf } from '../../session/checkout';
import { pageNote, pageOf, pagingFields } from '../answers/lists';
import { defineOperation } from '../../operation';
import { targetField } from '../answers/targets';
import { idField, targetsOf } from '../knowledge/fields';
import { renderSkipped, renderStanding, statusField } from '../knowledge/listing';

export const decisionList = defineOperation({
  description: "List the decisions, those of the project's ADR files too.",
  input: z.object({
    target: targetField.optional().describe('Only those about this file, symbol, route or table.'),
    id: idField.optional().describe('Only this one.'),
    status: statusField,
    ...pagingFields,
  }),
  command: { positionals: ['target'], example: 'ai-context decision list src/cart.ts' },
  async run(session, { target, id, status, ...paging }, call) {
    const checkout = await checkoutOf(session, call);
    const { decisions, problems } = await publishKnowledge(checkout, call);
    const about =
      target === undefined
        ? decisions
        : recordsAbout(checkout.index, decisions, targetsOf(session, checkout.index, [target])[0]!);
    return {
      ...pageOf(
        about.filter((it) => it.status === (status ?? it.status) && it.id === (id ?? it.id)),
        paging,
      ),
      problems,
    };
  },
  render: (page) =>
    [
      ...(page.total ? page.items.flatMap(renderDecision) : ['No decisions found.']),
      ...pageNote(page),
      ...renderSkipped(page.problems),
    ].join('\n'),
});

function renderDecision(it: Decision): string[] {
  const details = [
    it.decision,
    it.context && `Context: ${it.context}`,
    ...it.alternatives.map(
      ({ option, rejectedBecause }) => `Rejected: ${option}${rejectedBecause && ` (${rejectedBecause})`}`,
    ),
    ...it.consequences.map((consequence) => `Consequence: ${consequence}`),
    it.supersedes && `Supersedes ${it.supersedes.join(', ')}.`,
  ];
  return [
    `- **${it.status}** ${escapeMarkdown(it.title)} (${it.id})`,
    ...details.flatMap((line) => (line ? `  - ${escapeMarkdown(line)}` : [])),
    ...renderStanding(it),
  ];
}
