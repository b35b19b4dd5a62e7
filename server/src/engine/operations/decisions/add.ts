import * as z from 'zod';
import { writeDecision } from '../../../knowledge/decision-writer';
import { checkoutOf } from '../../session/checkout';
import { defineOperation } from '../../operation';
import { evidenceField, recordFields, targetsOf } from '../knowledge/fields';

const text = z.string().trim().min(1).max(4000);

export const decisionAdd = defineOperation({
  description: 'Record a decision: what was chosen, what was not and why, and the code that it is about.',
  input: z.object({
    title: text.max(200).describe('A few words that name it.'),
    decision: text.describe('What was decided.'),
    context: z.string().trim().max(4000).default('').describe('What made a decision necessary.'),
    alternatives: z
      .array(z.object({ option: text, rejectedBecause: text }))
      .max(20)
      .default([])
      .describe('What else was considered, each as {"option", "rejectedBecause"}.'),
    consequences: z.array(text).max(20).default([]).describe('What follows from it.'),
    evidence: evidenceField,
    supersedes: z.string().min(1).optional().describe('The id of the decision that it replaces, which stays, linked.'),
    ...recordFields,
  }),
  command: {
    example: 'ai-context decision add --title "Cents" --decision "Money is an integer." --evidence table:orders.total',
  },
  writes: true,
  async run(session, { evidence, ...draft }, call) {
    const checkout = await checkoutOf(session, call);
    return writeDecision(checkout, { ...draft, targets: targetsOf(session, checkout.index, evidence) }, call);
  },
  render: ({ id, created, supersedes }) =>
    created
      ? `Recorded ${id}${supersedes ? `, which supersedes ${supersedes}` : ''}.`
      : `This decision is recorded already, as ${id}.`,
});
