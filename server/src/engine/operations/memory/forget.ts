import * as z from 'zod';
import { chunkTest } from '../../../memory/filters';
import { forgetChunks } from '../../../memory/forget';
import { UserError } from '../../../model/errors';
import type { ChunkRef } from '../../../model/memory';
import { escapeMarkdown } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { withMemory } from './corpus';
import { defineOperation } from '../../operation';
import { filterFields } from './fields';

export const memoryForget = defineOperation({
  description: 'Remove chunks for good: no later import brings them back.',
  input: z.object({
    ids: z.array(z.string().trim().min(1)).default([]).describe('The chunks; or choose them with the options.'),
    ...filterFields,
    dryRun: z.boolean().default(false).describe('Only say which would go.'),
  }),
  command: { positionals: ['ids'], example: 'ai-context memory forget 3fa91c07be22' },
  writes: true,
  run(session, { ids, dryRun, outside, ...filter }, call) {
    if (ids.length === 0 && !Object.values(filter).some(Boolean)) {
      throw new UserError('usage', 'Nothing was named to forget.', 'Give ids, or an option such as --conversation.');
    }
    return withMemory(session, { outside }, call, async (corpus) => {
      const named = ids.length ? ids.map((id) => corpus.find(id, { hidden: true })) : corpus.refs({ hidden: true });
      const fitting = [...new Map(named.filter(chunkTest(filter, session)).map((ref) => [ref.id, ref])).values()];
      const refs = filter.conversation ? ofOneConversation(fitting, filter.conversation) : fitting;
      if (!dryRun && refs.length) await forgetChunks(corpus, refs);
      return { forgotten: dryRun ? 0 : refs.length, ids: refs.map(({ id }) => id), dryRun };
    });
  },
  render: ({ ids, dryRun }) =>
    dryRun
      ? `${count(ids.length, 'chunk')} would go. ${escapeMarkdown(ids.join(' '))}`
      : `Forgot ${count(ids.length, 'chunk')}.`,
});

/** Codex's ids begin with the time, so a short beginning easily names more than was meant. */
function ofOneConversation(refs: ChunkRef[], name: string): ChunkRef[] {
  const exact = refs.filter(({ conversation }) => conversation === name);
  if (exact.length) return exact;
  if (new Set(refs.map(({ conversation }) => conversation)).size <= 1) return refs;
  const problem = `Several conversations begin with ${name}, and nothing was forgotten.`;
  throw new UserError('ambiguous', problem, 'Give the whole id, as `ai-context memory refs` shows it.');
}
