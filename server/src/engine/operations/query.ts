import * as z from 'zod';
import { rankFiles } from '../../retrieval/rank-files';
import { escapeMarkdown } from '../../text/markdown';
import { pageOf, placeWriter } from '../lists';
import { defineOperation } from '../operation';

export const query = defineOperation({
  description: 'Find the files that bear on a task or a question.',
  input: z.object({
    task: z.string().min(1).describe('The task or question, in words or identifiers.'),
    limit: z.int().positive().optional().describe('List at most this many files.'),
  }),
  command: { positionals: ['task'], example: 'ai-context query "retry a failed webhook"' },
  run: async (engine, { task, limit = 10 }, call) => pageOf(rankFiles(await engine.index(call), task), { limit }),
  render({ items }) {
    const place = placeWriter(items);
    const lines = items.map((item) => `- ${place(item)}: ${escapeMarkdown(item.reasons.join('; '))}`);
    return lines.join('\n') || 'Nothing in the index bears on that.';
  },
});
