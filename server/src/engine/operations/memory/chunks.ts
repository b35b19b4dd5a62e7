import { join } from 'node:path';
import * as z from 'zod';
import { chunkTest } from '../../../memory/filters';
import { checkLinks } from '../../../memory/links';
import { readMemoryFile } from '../../../memory/memory-file';
import { addToList } from '../../../model/list-map';
import { type ChunkRef, HEARSAY, type Message } from '../../../model/memory';
import { codeBlock, escapeMarkdown, inlineCode } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { pageNote, pageOf, pagingFields } from '../answers/lists';
import { MEMORY_SETTINGS, withMemory } from './corpus';
import { defineOperation } from '../../operation';
import { describeChunk, filterFields, NO_MEMORY, outsideField } from './fields';

const SHOWN = 30;
const servedBy = 'keywords' as const;

export const memoryRefs = defineOperation({
  description: 'List the conversations that memory holds, newest first.',
  input: z.object({ ...filterFields, ...pagingFields }),
  command: { example: 'ai-context memory refs --since 7d' },
  run: (session, input, call) =>
    withMemory(session, input, call, (corpus) => {
      const refs = corpus.refs().filter(chunkTest(input, session));
      const groups = new Map<string, ChunkRef[]>();
      for (const ref of refs) {
        const key = `${ref.agent} ${ref.conversation}`;
        addToList(groups, key, ref);
      }
      const conversations = [...groups.values()].map((chunks) => {
        const { conversation, agent, title, date } = chunks.at(-1)!;
        return {
          conversation,
          agent,
          title,
          date,
          lastDate: chunks[0]!.date,
          chunks: chunks.map(({ id }) => id).reverse(),
        };
      });
      return {
        ...pageOf(conversations, input),
        chunks: refs.length,
        folder: corpus.chunksFolder,
        ignoreFile: join(corpus.folder, 'ignore'),
        automatic: readMemoryFile(corpus.folder, MEMORY_SETTINGS).automatic === true,
        problems: corpus.unreadable.map(
          (path) =>
            `${path} is not a chunk, and is left out. Its front matter needs an agent, a date and a kind, and each value on one line.`,
        ),
        servedBy,
        limit: input.limit,
      };
    }),
  render({ items: all, total, chunks, folder, problems, limit = SHOWN }) {
    const items = all.slice(0, limit);
    const lines = items.map(
      (it) =>
        `- ${it.lastDate.slice(0, 10)} ${escapeMarkdown(it.agent)} ${inlineCode(it.conversation)}, ${count(it.chunks.length, 'chunk')}: ${escapeMarkdown(it.title)}`,
    );
    const title = `${count(total, 'conversation')} in ${count(chunks, 'chunk')}, kept in ${inlineCode(folder)}. Served by keywords.`;
    const empty = 'No conversation was found. `ai-context memory import` brings them in.';
    return [
      total ? title : empty,
      ...lines,
      ...pageNote({ items, total, truncated: items.length < total }),
      ...problems.map(escapeMarkdown),
    ].join('\n');
  },
});

export const memorySteer = defineOperation({
  description: 'List chunks of memory by their front matter, newest first.',
  input: z.object({ ...filterFields, ...pagingFields }),
  command: { example: 'ai-context memory steer --kind plan --since 2026-12-01 --until 2026-12-24' },
  run: (session, input, call) =>
    withMemory(session, input, call, async (corpus, index) => {
      const page = pageOf(corpus.refs().filter(chunkTest(input, session)), input);
      const current = page.items.length ? await index() : undefined;
      const items = page.items.map((ref) => ({ ...ref, ...checkLinks(current, corpus.read(ref.path)?.code ?? []) }));
      return { ...page, items, chunks: corpus.size, servedBy, notice: HEARSAY, limit: input.limit };
    }),
  render({ items: all, total, chunks, limit = SHOWN }) {
    if (total === 0) return chunks ? 'No chunk fits.' : NO_MEMORY;
    const items = all.slice(0, limit);
    const lines = items.map((it) => `- ${describeChunk(it, it.code)}: ${escapeMarkdown(it.title)}`);
    return [
      `${HEARSAY} Served by keywords.`,
      ...lines,
      ...pageNote({ items, total, truncated: items.length < total }),
    ].join('\n');
  },
});

export const memoryRead = defineOperation({
  description: 'Read one chunk of memory.',
  input: z.object({
    id: z.string().trim().min(1).describe("The chunk's id, from a search."),
    maxChars: z.int().positive().default(8000).describe('Give at most this many characters.'),
    offset: z.int().nonnegative().default(0).describe('Skip this many characters first.'),
    outside: outsideField,
  }),
  command: { positionals: ['id'], example: 'ai-context memory read 3fa91c07be22' },
  run: (session, { id, maxChars, offset, outside }, call) =>
    withMemory(session, { outside }, call, async (corpus, index) => {
      const ref = corpus.find(id.replace(/\.[\da-f]{6}$/, ''));
      const chunk = corpus.read(ref.path);
      const messages: Message[] = [];
      let length = 0;
      for (const message of chunk?.messages ?? []) {
        const text = message.text.slice(Math.max(0, offset - length), Math.max(0, offset + maxChars - length));
        if (text) messages.push({ ...message, text });
        length += message.text.length;
      }
      const nextOffset = offset + maxChars < length ? offset + maxChars : undefined;
      const links = checkLinks(await index(), chunk?.code ?? []);
      return {
        ...ref,
        ...links,
        messages,
        length,
        truncated: offset > 0 || !!nextOffset,
        nextOffset,
        servedBy,
        notice: HEARSAY,
      };
    }),
  render: (output) =>
    [
      `${HEARSAY} Served by keywords.`,
      describeChunk(output, output.code),
      ...output.messages.flatMap(({ role, time, text }) => [
        '',
        `${role}, ${time.slice(11, 16)} UTC:`,
        codeBlock(text),
      ]),
      ...(output.nextOffset
        ? ['', `It has ${count(output.length, 'character')}; give the offset ${output.nextOffset} for more.`]
        : []),
    ].join('\n'),
});

export const memoryRebuild = defineOperation({
  description: "Build memory's search index again from its chunks.",
  input: z.object({ outside: outsideField }),
  command: { example: 'ai-context memory rebuild' },
  run: (session, input, call) =>
    withMemory(session, input, call, async (corpus) => {
      await corpus.sync({ rebuild: true });
      return { chunks: corpus.size };
    }),
  render: ({ chunks }) => `Indexed ${count(chunks, 'chunk')}.`,
});
