import * as z from 'zod';
import { analysisField, withConfiguredAnalysis } from '../analysis';
import { preciseField, refreshIndex, renderIndexReport } from '../index-report';
import { importAutomatically } from '../memory';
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
    analysis: analysisField,
  }),
  command: { example: 'ai-context refresh' },
  async run(engine, { instructions, precise, analysis }, call) {
    const report = await (instructions
      ? refreshWithInstructions(engine, 'refresh', { precise }, call)
      : refreshIndex(engine, { precise }, call));
    await importAutomatically(engine, call);
    return analysis ? withConfiguredAnalysis(engine, report, call) : report;
  },
  render: renderIndexReport,
});
