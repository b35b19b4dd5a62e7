import * as z from 'zod';
import { appendHistory } from '../../../store/history';
import { recordMarks } from '../../../store/location';
import { analysisField, withConfiguredAnalysis } from '../analysis/after-index';
import { preciseField, refreshIndex, renderIndexReport } from './report';
import { defineOperation } from '../../operation';
import { refreshWithInstructions } from './instructions';

export const init = defineOperation({
  description: 'Index the project, and tell its coding agents how to use the index.',
  input: z.object({
    instructions: z.boolean().default(true).describe("Write the instruction block into the agents' files."),
    precise: preciseField,
    analysis: analysisField,
  }),
  command: { example: 'ai-context init' },
  writes: true,
  async run(session, { instructions, precise, analysis }, call) {
    const state = await session.initialize({ marksLater: true });
    // Git looks for the first commit while the index is made. A failure is raised after that.
    const marked = recordMarks(session.project, state);
    marked.catch(() => {});
    const report = await (instructions
      ? refreshWithInstructions(session, 'init', { precise }, call)
      : refreshIndex(session, { precise }, call));
    await marked;
    appendHistory(state, { event: 'initialized', files: report.files });
    return analysis ? withConfiguredAnalysis(session, report, call) : report;
  },
  render: renderIndexReport,
});
