import * as z from 'zod';
import type { ContextAnswer } from '../../retrieval/answer/answer';
import { renderAnswer } from '../../retrieval/answer/render';
import { defineOperation, runOperation } from '../operation';
import { query } from './query';

export const excerpts = defineOperation({
  description: 'The context for a question with its source text, for a model to answer from.',
  input: z.object({
    task: z.string().min(1).describe('The task or question.'),
    maxTokens: z.int().positive().default(6000).describe('The budget in tokens.'),
  }),
  run: (session, input, call): Promise<ContextAnswer> => runOperation(query, session, { ...input, source: true }, call),
  render: renderAnswer,
});
