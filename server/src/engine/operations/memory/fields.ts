import * as z from 'zod';
import { CHUNK_KINDS, type CheckedLink, type ChunkRef, MEMORY_AGENTS } from '../../../model/memory';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';

const word = z.string().trim().min(1).optional();

export const windowFields = {
  since: word.describe('From this date or age on: 2026-12-01, 7d.'),
  until: word.describe('Up to this date or age.'),
};

export const outsideField = z.boolean().optional().describe('Use the conversations from outside any repository.');

export const filterFields = {
  agent: z.enum(MEMORY_AGENTS).optional().describe('Only what was said with this agent.'),
  kind: z.enum(CHUNK_KINDS).optional().describe('Only chunks of this kind.'),
  conversation: word.describe("Only this conversation; its id's beginning will do."),
  branch: word.describe('Only what was said on this branch.'),
  run: word.describe('Only chunks that declare this run id.'),
  file: word.describe('Only chunks that touched this file or folder.'),
  ...windowFields,
  outside: outsideField,
};

export const NO_MEMORY = 'Memory is empty. The user can fill it with `ai-context memory import`.';

/** One line for a chunk. */
export function describeChunk({ id, date, agent, kind, branch }: ChunkRef, code: CheckedLink[] = []): string {
  const named = (state: CheckedLink['state'][]): string =>
    [...new Set(code.filter((it) => state.includes(it.state)).map(({ path }) => inlineCode(path)))]
      .slice(0, 3)
      .join(', ');
  const [changed, unknown, same] = [named(['changed', 'gone']), named(['unknown']), named(['same'])];
  const about = changed ? `**changed since:** ${changed}` : unknown ? `may have changed since: ${unknown}` : same;
  const facts = [date.slice(0, 10), agent, kind !== 'conversation' && kind, branch && `on ${branch}`];
  return `${inlineCode(id)} ${escapeMarkdown(facts.filter(Boolean).join(', '))}${about && `; ${about}`}`;
}
