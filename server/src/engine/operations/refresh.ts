import * as z from 'zod';
import { refreshIndex, renderIndexReport } from '../index-report';
import { defineOperation } from '../operation';

export const refresh = defineOperation({
  description: 'Bring the index, and the JSON files that show it, up to date.',
  input: z.object({}),
  command: { example: 'ai-context refresh' },
  run: (engine, input, call) => refreshIndex(engine, input, call),
  render: renderIndexReport,
});
