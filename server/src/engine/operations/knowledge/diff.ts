import { structuredPatch } from 'diff';
import * as z from 'zod';
import { type Difference, differencesOf } from '../../../knowledge/difference';
import { codeBlock, inlineCode } from '../../../text/markdown';
import { checkoutOf } from '../../session/checkout';
import { defineOperation } from '../../operation';
import { idField } from './fields';

const MAX_EDITS = 2000;

export const knowledgeDiff = defineOperation({
  description: 'Show how the evidence of an entry or a decision has changed since it was checked.',
  input: z.object({ id: idField }),
  command: { positionals: ['id'], example: 'ai-context knowledge diff k-3f2a9c41d0' },
  async run(session, { id }, call) {
    return { id, items: await differencesOf(await checkoutOf(session, call), id) };
  },
  render: ({ items }) => items.map(renderDifference).join('\n\n'),
});

function renderDifference({ target, before, after, commit }: Difference): string {
  const name = inlineCode(target);
  if (before === undefined) return `${name}: neither the record nor git has the code that it was checked against.`;
  if (before === after) return `${name} reads as it did.`;
  const patch = structuredPatch('', '', `${before}\n`, after && `${after}\n`, undefined, undefined, {
    maxEditLength: MAX_EDITS,
  });
  if (!patch) return `${name} changed in too many places to show.`;
  const lines = patch.hunks.map((hunk) => hunk.lines.join('\n')).join('\n...\n');
  return `${name}, since ${commit ? `commit ${commit.slice(0, 7)}` : 'it was checked'}:\n\n${codeBlock(lines, 'diff')}`;
}
