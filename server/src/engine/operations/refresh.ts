import * as z from 'zod';
import { preciseField, refreshIndex, renderIndexReport } from '../index-report';
import { defineOperation } from '../operation';
import { refreshWithInstructions } from '../write-instructions';

export const refresh = defineOperation({
  description: 'Bring the index, and the JSON files that show it, up to date.',
  input: z.object({
    instructions: z
      .boolean()
      .default(true)
      .describe('Renew an outdated instruction block. A deleted one stays deleted.'),
    precise: preciseField,
  }),
  command: { example: 'ai-context refresh' },
  async run(engine, { instructions, precise }, call) {
    return instructions
      ? refreshWithInstructions(engine, 'refresh', { precise }, call)
      : refreshIndex(engine, { precise }, call);
  },
  render: renderIndexReport,
});
