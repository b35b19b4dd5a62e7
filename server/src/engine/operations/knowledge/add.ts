import { writeEntries, type WrittenEntry } from '../../../knowledge/entry-writer';
import { escapeMarkdown } from '../../../text/markdown';
import { checkoutOf } from '../../session/checkout';
import { defineOperation } from '../../operation';
import { draftOf, entryInput } from './fields';

const OUTCOMES = { kept: 'stays beside it', contradicted: 'is now stale', superseded: 'is now superseded' };

export const knowledgeAdd = defineOperation({
  description: 'Record a claim or a constraint, with the code that shows it. It turns stale when that code changes.',
  input: entryInput,
  command: { example: 'ai-context knowledge add --claim "Totals are in cents." --evidence src/cart.ts#Cart.total' },
  writes: true,
  async run(session, input, call): Promise<WrittenEntry> {
    const checkout = await checkoutOf(session, call);
    return (await writeEntries(checkout, [draftOf(session, checkout.index, input)], call))[0]!;
  },
  render({ id, created, conflicts }) {
    return [
      created ? `Recorded ${id}.` : `This claim is recorded already, as ${id}.`,
      ...conflicts.map(
        (it) => `- ${it.id}, on the same evidence, ${OUTCOMES[it.outcome]}: ${escapeMarkdown(it.claim)}`,
      ),
    ].join('\n');
  },
});
