import * as z from 'zod';
import { refreshIndex, renderIndexReport } from './report';
import { defineOperation } from '../../operation';

export const reset = defineOperation({
  description: 'Rebuild the index from nothing. Knowledge and other records stay.',
  input: z.object({}),
  command: { example: 'ai-context reset' },
  run: (session, _input, call) => refreshIndex(session, { rebuild: true }, call),
  render: renderIndexReport,
});
