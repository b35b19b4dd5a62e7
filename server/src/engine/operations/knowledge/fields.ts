import * as z from 'zod';
import { resolveTarget } from '../../../graph/questions/find-target';
import type { Target } from '../../../graph/questions/target';
import type { EntryDraft } from '../../../knowledge/entry-writer';
import { KNOWLEDGE_CATEGORIES, SCOPE_KINDS } from '../../../model/knowledge';
import type { ProjectIndex } from '../../../model/project-index';
import type { Session } from '../../session';
import { pathReader } from '../answers/targets';

export const idField = z.string().min(1).describe('The id, as the list shows it.');
export const claimField = z.string().trim().min(1).max(2000).describe('What is true, in a sentence or two.');
export const categoryField = z.enum(KNOWLEDGE_CATEGORIES);
export const confidenceField = z.number().min(0).max(1).optional().describe('How sure it is, from 0 to 1.');
export const evidenceField = z
  .array(z.string().min(1))
  .min(1)
  .max(50)
  .describe('What shows it: a file, path#Symbol, path:LINE-LINE, "GET /path", table:NAME or table:NAME.COLUMN.');

export const scopeFields = {
  scope: z.enum(SCOPE_KINDS).optional().describe('Where it holds; by default the whole project.'),
  repo: z.string().min(1).optional().describe("The scope's repository; by default the evidence's."),
  branch: z.string().min(1).optional().describe("The scope's branch or, for a client, a glob of its branches."),
  client: z.string().min(1).optional().describe('The customer whose variant it is about.'),
};

export const recordFields = {
  ...scopeFields,
  origin: z.enum(['person', 'agent', 'model']).default('person').describe('Who says so.'),
  private: z.boolean().default(false).describe("Keep it out of the team's shared folder."),
};

export const entryInput = z.object({
  claim: claimField,
  evidence: evidenceField,
  category: categoryField.default('modules').describe('What it is about; a constraint says what must not be done.'),
  confidence: confidenceField,
  onConflict: z
    .enum(['keep', 'contradict', 'supersede'])
    .default('keep')
    .describe('What becomes of other claims on the same evidence: they stay, turn stale, or are superseded.'),
  ...recordFields,
});

export function targetsOf(session: Session, index: ProjectIndex, evidence: string[]): Target[] {
  return evidence.map((text) => resolveTarget(index, text, pathReader(session)));
}

export function draftOf(
  session: Session,
  index: ProjectIndex,
  { evidence, ...rest }: z.output<typeof entryInput>,
): EntryDraft {
  return { ...rest, targets: targetsOf(session, index, evidence) };
}
