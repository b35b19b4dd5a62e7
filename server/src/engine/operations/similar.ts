import * as z from 'zod';
import type { PriorArt } from '../../retrieval/answer/answer';
import { readTask } from '../../retrieval/ranking/task';
import { findSimilar } from '../../retrieval/similar';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { type Page, pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { defineOperation } from '../operation';

const FILES_SEARCHED = 150;
/** What is far behind the best is not similar. */
const CLOSE_TO_BEST = 0.6;
const MAX_SHOWN = 15;

export const similar = defineOperation({
  description: 'Find prior art: existing code that does something like what you are about to write.',
  input: z.object({
    name: z.string().trim().min(1).max(2000).describe('The name that you have in mind, or what the code should do.'),
    ...pagingFields,
  }),
  command: { positionals: ['name'], example: 'ai-context similar "retry a failed webhook"' },
  async run(session, { name, ...paging }, call): Promise<Page<PriorArt> & { limit?: number }> {
    const index = await session.index(call);
    const found = findSimilar(index, readTask(index, name), { files: FILES_SEARCHED });
    const best = found.find(({ confidence }) => confidence < 1)?.confidence ?? 0;
    const close = found.filter(({ confidence }) => confidence >= best * CLOSE_TO_BEST);
    return { ...pageOf(close, paging), limit: paging.limit };
  },
  render({ items: all, total, limit = MAX_SHOWN }) {
    const items = all.slice(0, limit);
    const place = placeWriter(items);
    const lines = items.map(
      (it) => `- ${inlineCode(it.signature)} ${place(it)}: ${escapeMarkdown(it.reasons.join('; '))}`,
    );
    const page = { items, total, truncated: items.length < total };
    return total ? [...lines, ...pageNote(page)].join('\n') : 'Nothing similar was found.';
  },
});
