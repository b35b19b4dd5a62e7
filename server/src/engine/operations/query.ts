import { resolve } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../model/errors';
import type { CallOptions } from '../../model/progress';
import { realPath, statIfPresent } from '../../platform/files';
import type { ContextAnswer } from '../../retrieval/answer/answer';
import { renderAnswer } from '../../retrieval/answer/render';
import { retrieve } from '../../retrieval/retrieve';
import { availableSources, pickSources, STANDARD_SOURCES } from '../../retrieval/sources';
import type { Source } from '../../retrieval/sources/source';
import { checkoutOf } from '../session/checkout';
import { defineOperation } from '../operation';

const DEFAULT_TOKENS = 2000;
const DEFAULT_TOKENS_WITH_SOURCE = 6000;

/** What only a caller in this process can give. */
export interface QueryCall extends CallOptions {
  sources?: Source[];
  timeLimitMs?: number;
}

export const query = defineOperation({
  description: 'Get the context for a task: the files and symbols to touch, what goes with them, and what is known.',
  input: z.object({
    task: z
      .string()
      .trim()
      .min(1)
      .describe('The task or question: words, identifiers, an error, a stack trace or a URL.'),
    limit: z.int().positive().optional().describe('List this many files. Given alone, it lifts the budget.'),
    maxTokens: z
      .int()
      .positive()
      .optional()
      .describe(`The budget in tokens; ${DEFAULT_TOKENS} unless given, or ${DEFAULT_TOKENS_WITH_SOURCE} with source.`),
    maxBytes: z.int().positive().optional().describe('The budget in bytes.'),
    scopes: z.array(z.string().min(1)).default([]).describe('Look only in these paths, in gitignore syntax.'),
    depth: z.int().min(0).max(3).default(1).describe('How far to follow calls, routes and tables, from 0 to 3.'),
    source: z.boolean().default(false).describe('Give the lines that matter, as far as the budget goes.'),
    omit: z.array(z.string()).default([]).describe('The ids of items that were already given.'),
    quick: z.boolean().default(false).describe('Use only the built-in frameworks that take milliseconds.'),
    context: z.array(z.string().min(1)).default([]).describe('More folders of documents to search.'),
    contextFramework: z.array(z.string().min(1)).default([]).describe('Use only these frameworks.'),
  }),
  command: { positionals: ['task'], example: 'ai-context query "retry a failed webhook" --max-tokens 1000' },
  async run(session, input, call: QueryCall): Promise<ContextAnswer> {
    const { task, limit, maxBytes, scopes, depth, omit } = input;
    const usualTokens = input.source ? DEFAULT_TOKENS_WITH_SOURCE : DEFAULT_TOKENS;
    const maxTokens = input.maxTokens ?? ((limit ?? maxBytes) ? undefined : usualTokens);
    const extraFolders = input.context.map((folder) => existingFolder(resolve(session.folder, folder)));
    const checkout = await checkoutOf(session, call);
    const sources = input.quick
      ? STANDARD_SOURCES.filter(({ isCheap }) => isCheap)
      : [...availableSources(session.project, checkout.state), ...(call.sources ?? [])];
    return retrieve(checkout, pickSources(sources, input.contextFramework), {
      task,
      limit,
      budget: { maxTokens, maxBytes },
      scopes,
      depth,
      withSource: input.source,
      omit,
      extraFolders,
      timeLimitMs: call.timeLimitMs,
      signal: call.signal,
    });
  },
  render: renderAnswer,
});

function existingFolder(folder: string): string {
  if (statIfPresent(folder)?.isDirectory()) return realPath(folder);
  throw new UserError('not-found', `${folder} is not a folder.`, 'Give --context a folder of documents.');
}
