import * as z from 'zod';
import { appendHistory } from '../../store/history';
import { recordMarks } from '../../store/location';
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
    const state = await engine.initialize({ marksLater: true });
    // Git looks for the first commit while the index is made. A failure is raised after that.
    const marked = recordMarks(engine.project, state);
    marked.catch(() => {});
    const report = await (instructions
      ? refreshWithInstructions(engine, 'init', { precise }, call)
      : refreshIndex(engine, { precise }, call));
    await marked;
    appendHistory(state, { event: 'initialized', files: report.files });
    return analysis ? withConfiguredAnalysis(engine, report, call) : report;
  },
  render: renderIndexReport,
});
