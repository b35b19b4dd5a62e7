import * as z from 'zod';
import type { Corpus } from '../../../memory/corpus';
import { chunkTest } from '../../../memory/filters';
import { checkLinks } from '../../../memory/links';
import { excerptOf, rankByKeywords } from '../../../memory/search';
import { messageOf, UserError } from '../../../model/errors';
import { HEARSAY } from '../../../model/memory';
import type { CallOptions } from '../../../model/progress';
import { rankByMeaning } from '../../../retrieval/embeddings/chunks';
import { isLoopback } from '../../../retrieval/embeddings/client';
import { readSettings } from '../../../retrieval/user/settings';
import { escapeMarkdown } from '../../../text/markdown';
import type { Session } from '../../session';
import { pageNote, pageOf, pagingFields } from '../answers/lists';
import { withMemory } from './corpus';
import { defineOperation } from '../../operation';
import { describeChunk, filterFields, NO_MEMORY } from './fields';

const EXCERPT_LENGTH = 700;
/** How long a search that did not ask for embeddings waits for them. */
const [CATCH_UP_MS, TIME_LIMIT_MS] = [1500, 5000];
/** Reciprocal rank fusion's constant. */
const FLATNESS = 20;

const input = z.object({
  text: z.string().trim().min(1).max(2000).describe('What to look for.'),
  ...filterFields,
  by: z
    .enum(['keywords', 'embeddings'])
    .optional()
    .describe('By default both, if there is an embeddings server on this machine.'),
  ...pagingFields,
  limit: z.int().positive().default(10).describe('List at most this many.'),
});

export interface Ranking {
  ids: string[];
  servedBy: 'keywords' | 'embeddings';
  note?: string;
}

export const memorySearch = defineOperation({
  description: 'Search what was said to any coding agent about this project.',
  input,
  command: { positionals: ['text'], example: 'ai-context memory search "why cents" --since 30d' },
  run: (session, asked, call) =>
    withMemory(session, asked, call, async (corpus, index) => {
      const { ids, ...served } = await rank(session, corpus, asked, call);
      const page = pageOf(ids, asked);
      const current = page.items.length ? await index() : undefined;
      const items = page.items.flatMap((id) => {
        const ref = corpus.ref(id)!;
        const chunk = corpus.read(ref.path);
        return chunk
          ? [{ ...ref, ...excerptOf(chunk.messages, asked.text, EXCERPT_LENGTH), ...checkLinks(current, chunk.code) }]
          : [];
      });
      return { ...page, items, ...served, chunks: corpus.size, notice: HEARSAY };
    }),
  render(output) {
    const { items, servedBy, note, chunks } = output;
    const served = `Served by ${servedBy === 'keywords' ? servedBy : 'embeddings and keywords'}.${note ? ` ${escapeMarkdown(note)}` : ''}`;
    if (items.length === 0) return `${chunks ? 'Nothing in memory matches.' : NO_MEMORY} ${served}`;
    const lines = items.flatMap((it) => ['', describeChunk(it, it.code), `> ${it.role}: ${escapeMarkdown(it.text)}`]);
    return [`${HEARSAY} ${served}`, ...lines, ...pageNote(output)].join('\n');
  },
});

async function rank(
  session: Session,
  corpus: Corpus,
  asked: z.output<typeof input>,
  call: CallOptions,
): Promise<Ranking> {
  const fits = chunkTest(asked, session);
  const among = (id: string): boolean => [corpus.ref(id)].some((ref) => ref && fits(ref));
  const byKeywords = rankByKeywords(corpus, asked.text)
    .map(({ id }) => id)
    .filter(among);
  const state = asked.by === 'keywords' ? undefined : await session.findState();
  const server = state && readSettings(state).embeddings;
  const isAsked = asked.by === 'embeddings';
  if (isAsked && !server)
    throw new UserError('configuration', 'No embeddings server is set.', 'See `ai-context frameworks embed --help`.');
  // Leave to send code elsewhere is not leave to send conversations.
  if (!server || corpus.size === 0 || !(isAsked || isLoopback(new URL(server.url))))
    return { ids: byKeywords, servedBy: 'keywords' };
  try {
    const limits = isAsked
      ? {}
      : { deadline: performance.now() + CATCH_UP_MS, signal: AbortSignal.timeout(TIME_LIMIT_MS) };
    const { ids, embedded, total } = await rankByMeaning(corpus, server, asked.text, { ...call, ...limits, among });
    const scores = new Map<string, number>();
    for (const list of [byKeywords, ids])
      list.forEach((id, at) => scores.set(id, (scores.get(id) ?? 0) + 1 / (FLATNESS + at)));
    const note =
      embedded < total ? `Only ${embedded} of ${total} chunks are embedded; --by embeddings does the rest.` : undefined;
    return { ids: [...scores].sort((a, b) => b[1] - a[1]).map(([id]) => id), servedBy: 'embeddings', note };
  } catch (error) {
    call.signal?.throwIfAborted();
    return { ids: byKeywords, servedBy: 'keywords', note: `Embeddings failed: ${messageOf(error)}` };
  }
}
