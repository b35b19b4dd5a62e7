import * as z from 'zod';
import { titleOf } from '../../../memory/chunker';
import type { Corpus } from '../../../memory/corpus';
import { statementsOf } from '../../../memory/intents/statements';
import { checkLinks } from '../../../memory/links';
import { UserError } from '../../../model/errors';
import { fileKey } from '../../../model/ids';
import type { CheckedLink, CodeLink, Statement } from '../../../model/memory';
import { inlineCode } from '../../../text/markdown';
import { redactSecrets } from '../../../text/redact';
import { defineOperation, runOperation } from '../../operation';
import { decisionAdd } from '../decisions/add';
import { knowledgeAdd } from '../knowledge/add';
import { evidenceField } from '../knowledge/fields';
import { withMemory } from './corpus';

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
  async run(session, input, call): Promise<Promotion> {
    const { statement, reasons, code } = await withMemory(session, {}, call, async (corpus, index) => {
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
    const index = await session.index(call);
    const present = code.filter(({ repo, path, state }) => state !== 'gone' && index.file(fileKey(repo, path)));
    const evidence = input.evidence ?? evidenceAmong(present, statement.text, session.project.repositories.length > 1);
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
        ? await runOperation(
            decisionAdd,
            session,
            { ...common, title: titleOf('conversation', text), decision: text, context },
            call,
          )
        : await runOperation(knowledgeAdd, session, { ...common, claim: text }, call);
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
