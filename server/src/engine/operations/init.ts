import * as z from 'zod';
import { appendHistory } from '../../store/history';
import { analysisField, withConfiguredAnalysis } from '../analysis';
import { preciseField, refreshIndex, renderIndexReport } from '../index-report';
import { defineOperation } from '../operation';
import { refreshWithInstructions } from '../write-instructions';

export const init = defineOperation({
  description: 'Index the project, and tell its coding agents how to use the index.',
  input: z.object({
    instructions: z.boolean().default(true).describe("Write the instruction block into the agents' files."),
    precise: preciseField,
    analysis: analysisField,
  }),
  command: { example: 'ai-context init' },
  writes: true,
  async run(engine, { instructions, precise, analysis }, call) {
    const state = await engine.initialize();
    const report = await (instructions
      ? refreshWithInstructions(engine, 'init', { precise }, call)
      : refreshIndex(engine, { precise }, call));
    appendHistory(state, { event: 'initialized', files: report.files });
    return analysis ? withConfiguredAnalysis(engine, report, call) : report;
  },
  render: renderIndexReport,
});
