import * as z from 'zod';
import type { ContextAnswer } from '../../retrieval/answer/answer';
import { renderAnswer } from '../../retrieval/answer/render';
import { defineOperation } from '../operation';

export const excerpts = defineOperation({
  description: 'The context for a question with its source text, for a model to answer from.',
  input: z.object({
    task: z.string().min(1).describe('The task or question.'),
    maxTokens: z.int().positive().default(6000).describe('The budget in tokens.'),
  }),
  run: (engine, input, call): Promise<ContextAnswer> => engine.run('query', { ...input, source: true }, call),
  render: renderAnswer,
});
