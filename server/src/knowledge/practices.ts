import { resolve } from 'node:path';
import { UserError } from '../model/errors';
import type { Project } from '../model/project';
import { mediaPath } from '../platform/assets';
import { readTextIfPresent, realPath } from '../platform/files';
import { mayOpen } from '../project/read-file';

/** Each topic is a file in `media/practices/`, with the words that ask for it. */
const TOPICS = {
  architecture: /architect|back.?end|layer|service|module|queue|job|structure/i,
  api: /\bapis?\b|endpoint|route|\brest\b|http|paginat|version|webhook/i,
  auth: /auth|role|permission|login|session|rbac|token|tenant/i,
  security: /secur|secret|inject|xss|csrf|ssrf|upload|encrypt|password/i,
  testing: /test|mock|fixture|coverage|flak/i,
  observability: /error|exception|\blog|observab|metric|trac(e|ing)|alert|retry/i,
  data: /\bdata|model|schema|table|migrat|column|index|sql|transaction/i,
};

export type Topic = keyof typeof TOPICS;
export const TOPIC_NAMES = Object.keys(TOPICS) as Topic[];

export interface Practice {
  topic: Topic;
  /** The project's file that replaces our guidance, or `built-in`. */
  source: string;
  text: string;
}

/** The topics that a name or a question is about. */
export function topicsOf(question: string): Topic[] {
  const named = TOPIC_NAMES.find((topic) => topic === question.trim().toLowerCase());
  return named ? [named] : TOPIC_NAMES.filter((topic) => TOPICS[topic].test(question));
}

export function practiceOn(project: Project, topic: Topic): Practice {
  const own = project.config.practices[topic];
  if (own === undefined)
    return { topic, source: 'built-in', text: readTextIfPresent(mediaPath('practices', `${topic}.md`)) ?? '' };
  const path = realPath(resolve(project.root, own));
  const text = mayOpen(project, path) ? readTextIfPresent(path) : undefined;
  if (text !== undefined) return { topic, source: own, text };
  throw new UserError(
    'configuration',
    `ai-context.yaml names ${own} for the practices on ${topic}, but it cannot be read.`,
    'Name a text file inside the project.',
  );
}
