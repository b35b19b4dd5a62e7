import * as z from 'zod';
import { analysisField, withConfiguredAnalysis } from '../analysis/after-index';
import { preciseField, refreshIndex, renderIndexReport } from './report';
import { importAutomatically } from '../memory/corpus';
import { defineOperation } from '../../operation';
import { refreshWithInstructions } from './instructions';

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
  async run(session, { instructions, precise, analysis }, call) {
    const report = await (instructions
      ? refreshWithInstructions(session, 'refresh', { precise }, call)
      : refreshIndex(session, { precise }, call));
    await importAutomatically(session, call);
    return analysis ? withConfiguredAnalysis(session, report, call) : report;
  },
  render: renderIndexReport,
});
