import * as z from 'zod';
import { chunkTest } from '../../../memory/filters';
import { statementsOf } from '../../../memory/intents/statements';
import { HEARSAY, type Statement, STATEMENT_STATES, STATEMENT_TYPES } from '../../../model/memory';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { stemsOf } from '../../../text/words';
import { pageNote, pageOf, pagingFields } from '../answers/lists';
import { withMemory } from './corpus';
import { defineOperation } from '../../operation';
import { filterFields } from './fields';

const SHOWN = 30;

const FLAGS = {
  unresolved: 'no outcome after 7 days',
  superseded: 'a newer decision is on the same topic',
  contradicted: 'a later finding says otherwise',
  researched: 'has research behind it',
};

export const memoryIntents = defineOperation({
  description: 'List what was wanted, assumed, asked, decided and found in conversations, newest first.',
  input: z.object({
    text: z.string().trim().max(2000).optional().describe('Only statements with these words.'),
    type: z.enum(STATEMENT_TYPES).optional().describe('Only statements of this type.'),
    state: z.enum(STATEMENT_STATES).optional().describe('Only statements in this state.'),
    flagged: z
      .boolean()
      .default(false)
      .describe('Only unresolved intents, and what is superseded, contradicted or researched.'),
    ...filterFields,
    ...pagingFields,
  }),
  command: { positionals: ['text'], example: 'ai-context memory intents --type decision --since 30d' },
  run: (session, input, call) =>
    withMemory(session, input, call, async (corpus) => {
      const chunks = new Set(
        corpus
          .refs()
          .filter(chunkTest(input, session))
          .map(({ id }) => id),
      );
      const stems = stemsOf(input.text ?? '');
      const fits = ({ chunk, type, state, flags, text }: Statement): boolean =>
        chunks.has(chunk) &&
        type === (input.type ?? type) &&
        state === (input.state ?? state) &&
        (!input.flagged || flags.length > 0) &&
        stems.every((stem) => stemsOf(text).includes(stem));
      const items = (await statementsOf(corpus)).filter(fits).reverse();
      return { ...pageOf(items, input), servedBy: 'keywords' as const, notice: HEARSAY, limit: input.limit };
    }),
  render({ items: all, total, limit = SHOWN }) {
    if (total === 0) return 'No statement fits.';
    const items = all.slice(0, limit);
    const lines = items.flatMap(({ id, date, agent, role, type, state, flags, text, links }) => [
      '',
      `${inlineCode(id)} ${date.slice(0, 10)}, ${escapeMarkdown(agent)}: **${type}**, ${[state, ...flags.map((it) => FLAGS[it])].join('; ')}`,
      `> ${role}: ${escapeMarkdown(text)}`,
      ...links.filter((it) => it.type !== 'links_to').map((it) => `- ${it.type} ${inlineCode(it.to)}`),
    ]);
    const title = `${HEARSAY} Types and links are guesses. Served by keywords.`;
    return [title, ...lines, ...pageNote({ items, total, truncated: items.length < total })].join('\n');
  },
});
