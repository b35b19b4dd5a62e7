import * as z from 'zod';
import { IndexedText } from '../../changes/indexed-text';
import { allBlindSpots } from '../../coverage/project-spots';
import { summaryOf } from '../../coverage/summary';
import { escapeMarkdown } from '../../text/markdown';
import { defineOperation } from '../operation';
import { blindSpotLines } from './answers/blind-spots';
import { pageNote, pageOf, pagingFields } from './answers/lists';

export const coverage = defineOperation({
  description: 'List what the index does not see, each with its place and a remedy.',
  input: z.object({ ...pagingFields }),
  command: { example: 'ai-context coverage' },
  async run(session, paging, call) {
    const spots = allBlindSpots(new IndexedText(session.project, await session.index(call)));
    return { summary: summaryOf(spots), ...pageOf(spots, paging) };
  },
  render: (page) =>
    page.summary
      ? [escapeMarkdown(page.summary), '', ...blindSpotLines(page.items), ...pageNote(page)].join('\n')
      : 'No blind spot is known.',
});
