import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { fileAt } from '../changes/file-at';
import { compareSymbols, type SymbolChange } from '../changes/symbol-changes';
import type { Checkout, InitializedCheckout } from '../knowledge/checkout';
import { UserError } from '../model/errors';
import type { SymbolFact } from '../model/facts';
import { fileKey } from '../model/ids';
import type { Repository } from '../model/project';
import { type ChangeRecord, FILE_ACTIONS, type FileAction } from '../model/work';
import { statIfPresent } from '../platform/files';
import { baseOf, changedPaths, type PathStatus } from '../project/git-changes';
import { appendHistory } from '../store/history';
import { TeamRecords } from '../store/team-records';
import { compareText } from '../text/order';
import { redactSecrets } from '../text/redact';

interface FileDifference {
  status: PathStatus;
  symbols: SymbolChange<SymbolFact>[];
}

const changeSchema = z.object({
  id: z.string(),
  at: z.string(),
  repo: z.string(),
  path: z.string(),
  reason: z.string(),
  action: z.enum(FILE_ACTIONS),
  symbols: z.array(z.object({ name: z.string() })),
});

function changeStore({ project, state }: Checkout): TeamRecords<ChangeRecord> {
  return new TeamRecords(project, state, { dir: 'changes', schema: changeSchema });
}

/** The latest first. */
export function readChanges(checkout: Checkout): { changes: ChangeRecord[]; problems: string[] } {
  const { records, problems } = changeStore(checkout).list();
  const changes = records.filter(({ source }) => source !== 'external').map(({ record }) => record);
  return { changes: changes.sort((a, b) => compareText(b.at, a.at)), problems: problems.map(({ message }) => message) };
}

export interface ChangeDraft extends Pick<ChangeRecord, 'path' | 'reason' | 'task' | 'agent'> {
  repository: Repository;
  action?: FileAction;
  /** Qualified names, where the caller says which symbols it means. */
  symbols?: string[];
}

/** Records why a file changed, tied to the symbols that differ from the last commit and that no reason covers yet. */
export async function recordChange(
  checkout: InitializedCheckout,
  { repository, path, reason, task, agent, ...draft }: ChangeDraft,
): Promise<ChangeRecord> {
  const { index } = checkout;
  const repo = repository.id;
  const file = await difference(checkout, repository, path);
  if (file.status === 'modified' && draft.action !== 'delete' && !statIfPresent(join(repository.root, path))) {
    throw new UserError(
      'not-found',
      `${path} is no file, and not the name of exactly one symbol.`,
      'Give a path or path#Symbol; for a file deleted in an earlier commit, give the action "delete".',
    );
  }
  const removed = file.symbols.flatMap(({ before, after }) => (before && !after ? before : []));
  const changed = file.symbols.flatMap(({ before, after }) => (after ? { before, after } : []));
  const earlier = readChanges(checkout)
    .changes.filter((it) => it.repo === repo && it.path === path)
    .flatMap(({ symbols }) => symbols);
  const differing: ChangeRecord['symbols'] = [
    ...changed.map(({ before, after }) => {
      const was = before ? undefined : removed.find(({ shape }) => shape === after.shape)?.qualifiedName;
      return { name: after.qualifiedName, shape: after.shape, fingerprint: after.fingerprint, was };
    }),
    ...removed.map(({ qualifiedName, shape }) => ({ name: qualifiedName, shape })),
  ];
  const uncovered = differing.filter(
    (it) => !earlier.some(({ name, fingerprint }) => name === it.name && fingerprint === it.fingerprint),
  );
  const named = index
    .symbolsIn(fileKey(repo, path))
    .filter(({ qualifiedName }) => draft.symbols?.includes(qualifiedName));
  const at = new Date().toISOString();
  const record: ChangeRecord = {
    id: `change-${at.replace(/\D/g, '').slice(0, 14)}-${randomBytes(3).toString('hex')}`,
    at,
    action:
      draft.action ??
      (file.status === 'deleted'
        ? 'delete'
        : file.status === 'added' && earlier.length === 0 && repository.isGit
          ? 'create'
          : 'modify'),
    repo,
    path,
    reason: redactSecrets(reason),
    symbols: named.length
      ? named.map(
          ({ qualifiedName: name, shape, fingerprint }) =>
            differing.find((it) => it.name === name) ?? { name, shape, fingerprint },
        )
      : uncovered.length
        ? uncovered
        : differing,
    task,
    agent,
  };
  const store = changeStore(checkout);
  store.put(record, store.defaultSource);
  appendHistory(checkout.state, { event: 'change-recorded', id: record.id, repo, path });
  return record;
}

/** Against the head, or against the commit before it when the change is already committed. */
async function difference({ project, index }: Checkout, repository: Repository, path: string): Promise<FileDifference> {
  const key = fileKey(repository.id, path);
  const now = index.outline(key)?.symbols ?? [];
  for (const ref of repository.isGit ? ['HEAD', 'HEAD~1'] : []) {
    const base = await baseOf(repository, ref);
    if (base === undefined && ref === 'HEAD') break;
    const status = base === undefined ? undefined : (await changedPaths(repository, base, path))[0]?.[1];
    const old = base && status ? await fileAt(project, repository, base, path) : undefined;
    if (status) return { status, symbols: compareSymbols(old?.symbols ?? [], now) };
    if (ref !== 'HEAD') return { status: 'modified', symbols: [] };
  }
  return { status: index.file(key) ? 'added' : 'deleted', symbols: compareSymbols([], now) };
}
