import * as z from 'zod';
import { type InstructionChange, planInstructions } from '../../agents/instructions';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';

export const instructionsPlan = defineOperation({
  description: 'Work out the changes to the instruction files, for an editor that writes them itself.',
  input: z.object({
    mode: z.enum(['init', 'refresh', 'remove']).describe('Add the block, only renew it where it is, or remove it.'),
  }),
  run: async (session, input) => planInstructions(session.project, input),
  render: ({ changes, problems }) =>
    [...changes.map(renderChange), ...problems.map(({ message }) => `- ${escapeMarkdown(message)}`)].join('\n') ||
    'Nothing to change.',
});

function renderChange({ action, name }: InstructionChange): string {
  return `- ${action} ${inlineCode(name)}`;
}
