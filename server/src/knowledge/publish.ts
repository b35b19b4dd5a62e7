import { join } from 'node:path';
import { type JudgedRecord, KNOWLEDGE_CATEGORIES, type KnowledgeEntry, type PinnedRecord } from '../model/knowledge';
import type { CallOptions } from '../model/progress';
import { removeQuietly, writeFileAtomic } from '../platform/atomic-file';
import { isReadOnly } from '../platform/file-errors';
import { listIfPresent, readTextIfPresent, statIfPresent } from '../platform/files';
import { withLock } from '../platform/lock';
import { formatStateFile } from '../platform/state-format';
import { appendHistory } from '../store/history';
import { withoutCode } from '../store/redact-records';
import type { TeamRecords } from '../store/team-records';
import { writeList } from '../store/views';
import type { InitializedCheckout } from './checkout';
import { type CurrentKnowledge, currentKnowledge } from './current';
import { decisionStore, DERIVED_PREFIX, knowledgeStore, MAX_DURABLE, saveRecord } from './record-stores';

/** Writes what agents read directly: this checkout's views and, for the main one, the records' own status. */
export async function publishKnowledge(
  checkout: InitializedCheckout,
  { signal }: CallOptions = {},
): Promise<CurrentKnowledge> {
  const { state } = checkout;
  const view = join(state.stateDir, 'indexes/knowledge.json');
  const marker = join(state.stateDir, 'cache/knowledge-published');
  const markOf = ({ revision }: CurrentKnowledge): string => `${revision} ${statIfPresent(view)?.size}`;
  const before = await currentKnowledge(checkout);
  if (readTextIfPresent(marker) === markOf(before)) return before;

  const write = async (): Promise<CurrentKnowledge> => {
    let knowledge = await currentKnowledge(checkout);
    if (state.isMainCheckout) {
      writeDerived(
        state.recordsDir,
        knowledge.entries.filter(({ source }) => source === 'derived'),
      );
      writeStatuses(checkout, knowledgeStore(checkout), knowledge.entries);
      writeStatuses(checkout, decisionStore(checkout), knowledge.decisions);
      knowledge = await currentKnowledge(checkout);
    }
    writeList(view, knowledge.entries);
    writeList(join(state.stateDir, 'indexes/decisions.json'), knowledge.decisions);
    writeFileAtomic(marker, markOf(knowledge));
    return knowledge;
  };
  return withLock(state.isMainCheckout ? state.recordsDir : state.stateDir, write, { signal }).catch(
    (error: unknown) => {
      if (!isReadOnly(error)) throw error;
      return before;
    },
  );
}

function writeDerived(recordsDir: string, entries: KnowledgeEntry[]): void {
  for (const category of KNOWLEDGE_CATEGORIES) {
    const folder = join(recordsDir, 'knowledge', category);
    const wanted = new Map(
      entries.filter((it) => it.category === category).map((it) => [`${it.id}.json`, formatStateFile(it)]),
    );
    for (const name of listIfPresent(folder))
      if (name.startsWith(DERIVED_PREFIX) && !wanted.has(name)) removeQuietly(join(folder, name));
    for (const [name, text] of wanted)
      if (readTextIfPresent(join(folder, name)) !== text) writeFileAtomic(join(folder, name), text);
  }
}

function writeStatuses<T extends PinnedRecord>(
  { state }: InitializedCheckout,
  store: TeamRecords<T>,
  judged: JudgedRecord[],
): void {
  const byId = new Map(judged.filter(({ source }) => source === 'private').map((it) => [it.id, it]));
  const outdated = (byId.size ? store.list().records : []).flatMap(({ record }) => {
    const now = byId.get(record.id);
    return now && now.status !== record.status ? [{ record, now }] : [];
  });
  for (const { record, now } of outdated) {
    saveRecord(store, { ...record, status: now.status }, 'private', outdated.length <= MAX_DURABLE);
    appendHistory(state, {
      event: 'status-changed',
      id: record.id,
      status: now.status,
      reason: now.reason && withoutCode(now.reason),
    });
  }
}
