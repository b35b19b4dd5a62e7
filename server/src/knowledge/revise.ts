import { findTargets } from '../graph/questions/find-target';
import type { Target } from '../graph/questions/target';
import { UserError } from '../model/errors';
import type { EvidenceCheck } from '../model/evidence';
import { fileKey } from '../model/ids';
import type { Decision, DecisionRecord, KnowledgeEntry, KnowledgeRecord, PinnedRecord } from '../model/knowledge';
import type { CallOptions } from '../model/progress';
import type { ProjectIndex } from '../model/project-index';
import { entriesOf } from '../model/surface';
import { removeQuietly } from '../platform/atomic-file';
import { withLock } from '../platform/lock';
import { appendHistory } from '../store/history';
import type { TeamRecord, TeamRecords } from '../store/team-records';
import type { InitializedCheckout } from './checkout';
import { currentKnowledge } from './current';
import { captureAll } from './entry-writer';
import { publishKnowledge } from './publish';
import { decisionStore, knowledgeStore, saveRecord } from './record-stores';

export type AnyRecord = KnowledgeRecord | DecisionRecord;
export type Judged = KnowledgeEntry | Decision;

export interface FoundRecord extends TeamRecord<AnyRecord> {
  judged: Judged;
  store: TeamRecords<AnyRecord>;
}

const NOT_OURS = {
  derived: ['is derived from the index, and renews itself.', 'Record a claim of your own instead.'],
  adr: ['is read from an ADR file.', 'Edit that file.'],
} as const;

/** An entry or a decision, as stored and as judged. */
export async function findRecord(checkout: InitializedCheckout, id: string): Promise<FoundRecord> {
  const { entries, decisions } = await currentKnowledge(checkout);
  const judged = [...entries, ...decisions].find((it) => it.id === id);
  if (judged?.source === 'derived' || judged?.source === 'adr') {
    const [problem, remedy] = NOT_OURS[judged.source];
    throw new UserError('refused', `${id} ${problem}`, remedy);
  }
  // A file that cannot be read says why, here.
  for (const store of [knowledgeStore(checkout), decisionStore(checkout)] as TeamRecords<AnyRecord>[]) {
    const stored = store.get(id);
    if (stored && judged) return { ...stored, judged, store };
  }
  throw new UserError(
    'not-found',
    `There is no entry or decision ${id}.`,
    '`knowledge list` and `decision list` show the ids.',
  );
}

/** What a piece of evidence has become, if it is still there. */
export function targetOf(
  index: ProjectIndex,
  { kind, repo, path, line, endLine, node = '', target, state }: EvidenceCheck,
): Target | undefined {
  if (state === 'missing') return undefined;
  const file = index.file(fileKey(repo, path));
  if (kind === 'file') return file && { kind, file };
  if (kind === 'range') return file && { kind: 'lines', file, line, endLine };
  if (kind === 'route' || kind === 'entry') {
    const entry = entriesOf(index.surface()).find(({ id }) => id === node);
    return entry && { kind: 'entry', entry };
  }
  const text = kind === 'column' ? node + target.slice(target.lastIndexOf('.')) : node;
  return node ? findTargets(index, text).find((it) => it.kind === kind) : undefined;
}

/** The fields that pin a record to the code as it is now: to `targets`, or else to what its evidence has become. */
export async function pinAgain(
  checkout: InitializedCheckout,
  judged: Judged,
  targets: Target[] | undefined,
): Promise<Pick<PinnedRecord, 'evidence' | 'checkedAt'>> {
  if (!judged.applies && !targets) {
    throw new UserError(
      'refused',
      `${judged.id} cannot be checked here. ${judged.note}`,
      'Switch to where it holds, or give its evidence anew.',
    );
  }
  const current = (check: EvidenceCheck): Target => {
    if (check.state === 'unknown')
      throw new UserError(
        'refused',
        `${check.target} cannot be confirmed. ${check.hint ?? 'It has a syntax error.'}`,
        'Mend that first.',
      );
    const target = targetOf(checkout.index, check);
    if (!target)
      throw new UserError('not-found', `${check.target} is gone.`, 'Give new evidence, or retire the entry.');
    return target;
  };
  const evidence = await captureAll(checkout, targets ?? judged.evidence.map(current));
  return { evidence, checkedAt: new Date().toISOString() };
}

export interface Revision {
  event: string;
  changes: (found: FoundRecord) => Promise<Partial<AnyRecord>> | Partial<AnyRecord>;
  /** Moves a private record into the team's folder. */
  share?: boolean;
}

/** Changes one record under the lock, and answers with its new standing. */
export async function reviseRecord(
  checkout: InitializedCheckout,
  id: string,
  { event, changes, share }: Revision,
  call: CallOptions,
): Promise<Judged> {
  const write = async (): Promise<void> => {
    const found = await findRecord(checkout, id);
    const { record, store, source, path } = found;
    const moves = share === true && source === 'private';
    if (moves && store.defaultSource !== 'shared')
      throw new UserError('configuration', 'The project has no shared folder.', 'Set `share:` in ai-context.yaml.');
    const revised = { ...record, ...(await changes(found)) } as AnyRecord;
    saveRecord(store, revised, moves ? 'shared' : source);
    if (moves) removeQuietly(path);
    const was = 'claim' in record && 'claim' in revised && record.claim !== revised.claim ? record.claim : undefined;
    appendHistory(checkout.state, { event, id, was });
  };
  await withLock(checkout.state.recordsDir, write, call);
  const { entries, decisions } = await publishKnowledge(checkout, call);
  return [...entries, ...decisions].find((it) => it.id === id)!;
}
