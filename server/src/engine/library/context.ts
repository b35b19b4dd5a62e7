import { messageOf, UserError } from '../../model/errors';
import type { CallOptions } from '../../model/progress';
import type { ContextAnswer, PriorArt } from '../../retrieval/answer/answer';
import { renderAnswer } from '../../retrieval/answer/render';
import type { ContextFramework } from '../../retrieval/framework';
import type { InputOf } from '../operations';
import type { QueryCall } from '../operations/query';
import type { ProjectHandle } from './project-handle';

export interface RetrieveOptions extends Omit<InputOf<'query'>, 'task' | 'maxTokens'>, CallOptions {
  /** The budget of `text`; 2,000 unless given. */
  maxApproxTokens?: number;
  /** More sources, which run in this process. */
  frameworks?: ContextFramework[];
  /** How long a framework may take; 5,000 unless given. */
  timeLimitMs?: number;
}

/** The context for a task: what `ai-context query --json` prints, and in `text` what it prints without. */
export async function retrieveContext(
  query: string,
  project: ProjectHandle,
  options: RetrieveOptions = {},
): Promise<ContextAnswer & { text: string }> {
  const { maxApproxTokens, frameworks = [], timeLimitMs, signal, onProgress, ...input } = options;
  const { sourceOfFramework } = await import('../../retrieval/user/consult');
  const sources = frameworks.map((framework) => {
    try {
      return sourceOfFramework(framework);
    } catch (error) {
      throw new UserError('usage', `Not a context framework: ${messageOf(error)}.`, 'See docs/context-frameworks.md.');
    }
  });
  const call: QueryCall = { signal, onProgress, sources, timeLimitMs };
  const answer = await project.query({ ...input, task: query, maxTokens: maxApproxTokens }, call);
  return { ...answer, text: renderAnswer(answer) };
}

/** Existing code that does something like what a name or a phrase says, best first. */
export async function findSimilarImplementations(name: string, project: ProjectHandle): Promise<PriorArt[]> {
  return (await project.similar({ name })).items;
}
