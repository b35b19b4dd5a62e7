import { resolve } from 'node:path';
import * as z from 'zod';
import { type EntryDraft, writeEntries } from '../../../knowledge/entry-writer';
import { UserError } from '../../../model/errors';
import { readTextIfPresent, statIfPresent } from '../../../platform/files';
import { parseJsonObject } from '../../../platform/state-format';
import { count } from '../../../text/plural';
import { defineOperation, validate } from '../../operation';
import { checkoutOf } from '../../session/checkout';
import { draftOf, entryInput } from './fields';

const MAX_BYTES = 50 * 1024 * 1024;
const MAX_MISTAKES_SHOWN = 20;

export const knowledgeImport = defineOperation({
  description: 'Record many claims from a file. If any line is wrong, none is recorded.',
  input: z.object({
    file: z
      .string()
      .min(1)
      .describe('JSON Lines of {claim, evidence: [TARGET]}, with any other field of `knowledge add`.'),
  }),
  command: { positionals: ['file'], example: 'ai-context knowledge import claims.jsonl' },
  writes: true,
  async run(session, { file }, call) {
    const lines = readLines(resolve(session.folder, file));
    const checkout = await checkoutOf(session, call);
    const drafts: EntryDraft[] = [];
    const mistakes: string[] = [];
    for (const [at, line] of lines.entries()) {
      if (line.trim() === '') continue;
      try {
        const value = parseJsonObject(line);
        if (!value) throw new UserError('usage', 'It is not a JSON object.', '');
        drafts.push(draftOf(session, checkout.index, validate('a claim', entryInput, value)));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        mistakes.push(`\n  ${file}:${at + 1}: ${error.problem}`);
      }
    }
    if (mistakes.length > 0) {
      const problem = `Nothing was imported, because of ${count(mistakes.length, 'line')}:${mistakes.slice(0, MAX_MISTAKES_SHOWN).join('')}\n`;
      throw new UserError('refused', problem, 'Mend or remove them, and import again.');
    }
    const written = await writeEntries(checkout, drafts, call);
    const added = written.filter(({ created }) => created).length;
    return { added, existing: written.length - added, ids: written.map(({ id }) => id) };
  },
  render: ({ added, existing }) =>
    `Recorded ${count(added, 'claim')}${existing ? `; ${existing} recorded already` : ''}.`,
});

function readLines(path: string): string[] {
  if ((statIfPresent(path)?.size ?? 0) > MAX_BYTES) throw new UserError('limit', `${path} is over 50 MB.`, 'Split it.');
  const text = readTextIfPresent(path);
  if (text === undefined)
    throw new UserError('not-found', `${path} is no text file.`, 'Give a file with one JSON object a line.');
  return text.split('\n');
}
