import * as z from 'zod';
import { refreshIndex, renderIndexReport } from '../index-report';
import { defineOperation } from '../operation';
import { writeInstructions } from '../write-instructions';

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
    const report = await refreshIndex(engine, {}, call);
    return instructions ? writeInstructions(engine, 'refresh', report) : report;
  },
  render: renderIndexReport,
});
