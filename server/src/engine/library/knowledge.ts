import { UserError } from '../../model/errors';
import type { Knowledge, KnowledgeEntry } from '../../model/knowledge';
import type { InputOf, OutputOf } from '../operations';
import type { ProjectHandle } from './project-handle';

type EntryInput = InputOf<'knowledge.add'>;
type DecisionInput = InputOf<'decision.add'>;

export interface Freshness {
  items: KnowledgeEntry[];
  /** How many of them are stale. */
  stale: number;
  /** Record files that could not be read. */
  problems: Knowledge['problems'];
}

/** Other claims on the same evidence stay as they are. */
export function createKnowledgeEntry(project: ProjectHandle, input: EntryInput): Promise<OutputOf<'knowledge.add'>> {
  return project.knowledgeAdd(input);
}

/** The claim says what must not be done. */
export function createConstraint(
  project: ProjectHandle,
  input: Omit<EntryInput, 'category'>,
): Promise<OutputOf<'knowledge.add'>> {
  return project.knowledgeAdd({ ...input, category: 'constraints' });
}

/** A different claim on the same evidence turns stale, and the two are linked. */
export function writeKnowledgeWithConflictDetection(
  project: ProjectHandle,
  input: EntryInput,
): Promise<OutputOf<'knowledge.add'>> {
  return project.knowledgeAdd({ ...input, onConflict: input.onConflict ?? 'contradict' });
}

/** Judges one entry, those about a target, or all, against the files as they are now. */
export async function checkKnowledgeFreshness(
  project: ProjectHandle,
  input: Pick<InputOf<'knowledge.list'>, 'id' | 'target'> = {},
): Promise<Freshness> {
  const { items, problems } = await project.knowledgeList({ id: input.id, target: input.target });
  return { items, stale: items.filter(({ status }) => status === 'STALE').length, problems };
}

export function createDecisionRecord(project: ProjectHandle, input: DecisionInput): Promise<OutputOf<'decision.add'>> {
  return project.decisionAdd(input);
}

/** Records a decision in the place of the one that `id` or `supersedes` names, which stays, linked. */
export async function supersedeDecision(
  project: ProjectHandle,
  { id, ...input }: DecisionInput & ({ id: string } | { id?: undefined; supersedes: string }),
): Promise<OutputOf<'decision.add'>> {
  const supersedes = id ?? input.supersedes;
  if (!supersedes)
    throw new UserError('usage', 'No decision to supersede was named.', 'Pass the id of the old one as `id`.');
  return project.decisionAdd({ ...input, supersedes });
}
