import * as z from 'zod';
import { refreshIndex, renderIndexReport } from '../index-report';
import { defineOperation } from '../operation';
import { refreshWithInstructions } from '../write-instructions';

export const refresh = defineOperation({
  description: 'Bring the index, and the JSON files that show it, up to date.',
  input: z.object({
    instructions: z
      .boolean()
      .default(true)
      .describe('Renew an outdated instruction block. A deleted one stays deleted.'),
  }),
  command: { example: 'ai-context refresh' },
  async run(engine, { instructions }, call) {
    return instructions ? refreshWithInstructions(engine, 'refresh', call) : refreshIndex(engine, {}, call);
  },
  render: renderIndexReport,
});
