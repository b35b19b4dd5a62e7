import * as z from 'zod';
import { hasConsent } from '../../../knowledge/providers/consent';
import type { Corpus } from '../../../memory/corpus';
import { chunkTest } from '../../../memory/filters';
import { classify } from '../../../memory/intents/classify';
import { addLabels, readLabels, sentencesIn, statementsOf } from '../../../memory/intents/statements';
import { checkLinks } from '../../../memory/links';
import { UserError } from '../../../model/errors';
import { fileKey } from '../../../model/ids';
import {
  type CheckedLink,
  type CodeLink,
  HEARSAY,
  type Statement,
  STATEMENT_STATES,
  STATEMENT_TYPES,
} from '../../../model/memory';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { redactSecrets } from '../../../text/redact';
import { stemsOf } from '../../../text/words';
import { titleOf } from '../../../memory/chunker';
import { pageNote, pageOf, pagingFields } from '../../lists';
import { withMemory } from '../../memory';
import { defineOperation } from '../../operation';
import { evidenceField } from '../knowledge/fields';
import { filterFields } from './fields';

const SHOWN = 30;
const SENTENCES_PER_REQUEST = 100;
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
  run: (engine, input, call) =>
    withMemory(engine, input, call, async (corpus) => {
      const chunks = new Set(
        corpus
          .refs()
          .filter(chunkTest(input, engine))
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

export interface Promotion {
  /** Of the new record. */
  id: string;
  created: boolean;
  as: 'decision' | 'knowledge';
  evidence: string[];
  statement: string;
}

export const memoryPromote = defineOperation({
  description:
    'Make a decision record or a knowledge entry of a statement, with the code that its conversation touched.',
  input: z.object({
    id: z.string().trim().min(1).describe("The statement's id, as `memory intents` shows it."),
    as: z
      .enum(['decision', 'knowledge'])
      .optional()
      .describe('By default a decision for a decision, and else knowledge.'),
    text: z.string().trim().min(1).max(2000).optional().describe('Better words than those that were said.'),
    evidence: evidenceField
      .optional()
      .describe('The code that it is about, in place of what the conversation touched.'),
    private: z.boolean().default(false).describe("Keep it out of the team's shared folder."),
  }),
  command: { positionals: ['id'], example: 'ai-context memory promote 3fa91c07be22.5d10c4' },
  writes: true,
  async run(engine, input, call): Promise<Promotion> {
    const { statement, reasons, code } = await withMemory(engine, {}, call, async (corpus, index) => {
      const all = await statementsOf(corpus);
      const statement = all.find(({ id }) => id === input.id);
      if (!statement)
        throw new UserError(
          'not-found',
          `There is no statement ${input.id}.`,
          'Take an id from `ai-context memory intents`.',
        );
      const reasons = all.filter(
        ({ id, type, links }) =>
          (type === 'why' || type === 'argue') &&
          [...links.map(({ to }) => to === statement.id), ...statement.links.map(({ to }) => to === id)].includes(true),
      );
      const { code } = checkLinks(await index(), codeAround(corpus, statement));
      return { statement, reasons, code };
    });
    const { id, role, agent, date, type, state } = statement;
    const isOutdated = state === 'superseded' || state === 'contradicted';
    if (isOutdated && !input.text)
      throw new UserError('refused', `${id} looks ${state}.`, 'If it still holds, say it with --text.');
    const index = await engine.index(call);
    const present = code.filter(({ repo, path, state }) => state !== 'gone' && index.file(fileKey(repo, path)));
    const evidence = input.evidence ?? evidenceAmong(present, statement.text, engine.project.repositories.length > 1);
    if (evidence.length === 0)
      throw new UserError(
        'usage',
        'Neither its exchange nor those next to it touched code that is still there.',
        'Name the code with --evidence.',
      );

    const text = redactSecrets(input.text ?? statement.text);
    const common = {
      evidence,
      private: input.private,
      origin: role === 'user' ? ('person' as const) : ('agent' as const),
    };
    const as = input.as ?? (type === 'decision' ? 'decision' : 'knowledge');
    const source = `Said on ${date.slice(0, 10)} in a conversation with ${agent} (memory ${id}).`;
    const context = redactSecrets([source, ...reasons.slice(0, 5).map((it) => it.text)].join(' '));
    const record =
      as === 'decision'
        ? await engine.run(
            'decision.add',
            { ...common, title: titleOf('conversation', text), decision: text, context },
            call,
          )
        : await engine.run('knowledge.add', { ...common, claim: text }, call);
    return { id: record.id, created: record.created, as, evidence, statement: id };
  },
  render: ({ id, created, evidence }) =>
    created ? `Recorded ${id}, on ${evidence.map(inlineCode).join(', ')}.` : `This is recorded already, as ${id}.`,
});

/** What its chunk touched. A choice often comes before the edits, so else what the next exchange did, or the one before. */
function codeAround(corpus: Corpus, { chunk, agent, conversation }: Statement): CodeLink[] {
  const newestFirst = corpus.refs().filter((it) => it.agent === agent && it.conversation === conversation);
  const at = newestFirst.findIndex(({ id }) => id === chunk);
  const near = [at, at - 1, at + 1].flatMap((it) => newestFirst[it] ?? []);
  return near.map(({ path }) => corpus.read(path)?.code ?? []).find(({ length }) => length) ?? [];
}

/** What the statement itself names; else the symbols of its chunk; else its files. */
function evidenceAmong(code: CheckedLink[], text: string, withRepository: boolean): string[] {
  const named = code.filter(({ path, symbol }) => text.includes((symbol ?? path).split(symbol ? '.' : '/').at(-1)!));
  const chosen = [named, code.filter(({ symbol }) => symbol), code].find(({ length }) => length) ?? [];
  return chosen
    .slice(0, 8)
    .map(({ repo, path, symbol }) => `${withRepository ? `${repo}:` : ''}${path}${symbol ? `#${symbol}` : ''}`);
}

export const memoryRefine = defineOperation({
  description: 'Send the newest sentences that the rules left unlabelled to the allowed model provider, to label them.',
  input: z.object({ ...filterFields, limit: z.int().positive().default(300).describe('Send at most this many.') }),
  command: { example: 'ai-context memory refine --since 7d' },
  writes: true,
  async run(engine, input, call) {
    if (!hasConsent(await engine.state())) {
      throw new UserError(
        'refused',
        'No provider is allowed, and nothing was sent.',
        'See `ai-context analysis allow`.',
      );
    }
    const { labelWithModel } = await import('../../../memory/intents/refine');
    const model = process.env.AI_CONTEXT_MODEL?.trim() || engine.project.config.analysis.model;
    return withMemory(engine, input, call, async (corpus) => {
      const known = readLabels(corpus);
      const unclear: ReturnType<typeof sentencesIn> = [];
      for (const { path } of corpus.refs().filter(chunkTest(input, engine))) {
        const chunk = unclear.length < input.limit ? corpus.read(path) : undefined;
        if (chunk)
          unclear.push(...sentencesIn(chunk).filter(({ id, text, role }) => !known[id] && !classify(text, role)));
      }
      const sent = unclear.slice(0, input.limit);
      let labelled = 0;
      for (let done = 0; done < sent.length; done += SENTENCES_PER_REQUEST) {
        call.onProgress?.({ phase: 'analyze', done, total: sent.length });
        const labels = await labelWithModel(sent.slice(done, done + SENTENCES_PER_REQUEST), model, call.signal);
        await addLabels(corpus, labels);
        labelled += Object.values(labels).filter((type) => type !== 'none').length;
      }
      return { sent: sent.length, labelled };
    });
  },
  render: ({ sent, labelled }) => `Sent ${count(sent, 'sentence')}; the model labelled ${labelled}.`,
});
