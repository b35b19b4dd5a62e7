import * as z from 'zod';
import { currentKnowledge } from '../../../knowledge/current';
import { analyze, recordAnalysis } from '../../../knowledge/providers/analysis';
import { analysisInput, DEFAULT_ANALYSIS_TOKENS } from '../../../knowledge/providers/analysis-input';
import { allowedProviders } from '../../../knowledge/providers/consent';
import { UserError } from '../../../model/errors';
import { parseJsonObject } from '../../../platform/state-format';
import { codeBlock } from '../../../text/markdown';
import { defineOperation } from '../../operation';
import { checkoutOf } from '../../session/checkout';
import { renderAnalysis } from './render';

const budget = z.object({
  maxTokens: z
    .int()
    .min(1000)
    .max(150_000)
    .default(DEFAULT_ANALYSIS_TOKENS)
    .describe('Send at most about this many tokens.'),
});

export const analysisRun = defineOperation({
  description: "Let Anthropic's model propose architecture, workflow and business claims.",
  input: budget,
  command: { example: 'ai-context analysis run --max-tokens 10000' },
  writes: true,
  async run(session, { maxTokens }, call) {
    const providers = await allowedProviders(session.project, await session.state());
    if (!providers) {
      throw new UserError(
        'refused',
        'This would send code to Anthropic, which you have not allowed.',
        'Run `ai-context analysis allow`; `analysis preview` shows what is sent.',
      );
    }
    return analyze(await checkoutOf(session, call), providers.analysis, { ...call, maxTokens });
  },
  render: renderAnalysis,
  failed: ({ status }) => status === 'failed',
});

export const analysisPreview = defineOperation({
  description: 'Show what an analysis would send to a model. Nothing is sent.',
  input: budget,
  command: { example: 'ai-context analysis preview' },
  async run(session, { maxTokens }, call) {
    const checkout = await checkoutOf(session, call);
    const { instructions, context } = analysisInput(checkout, (await currentKnowledge(checkout)).entries, maxTokens);
    return { instructions, context };
  },
  render: ({ instructions, context }) => codeBlock(`${instructions}\n\n${context}`),
});

export const analysisAccept = defineOperation({
  description: 'Check and record what a model that the caller asked has answered to the preview.',
  input: z.object({
    provider: z.string().min(1).max(200).describe("The model's name."),
    reply: z.string().max(1_000_000).describe('Its reply, as it came.'),
  }),
  writes: true,
  async run(session, { provider, reply }, call) {
    // Chat models like to put a fence or a sentence around JSON.
    const value = parseJsonObject(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1));
    return recordAnalysis(await checkoutOf(session, call), provider, value?.entries, call);
  },
  render: renderAnalysis,
});
