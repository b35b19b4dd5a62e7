import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Checkout, InitializedCheckout } from '../knowledge/checkout';
import { UserError } from '../model/errors';
import { fileKey } from '../model/ids';
import type { Repository } from '../model/project';
import { type ChangeRecord, FILE_ACTIONS, type FileAction } from '../model/work';
import { statIfPresent } from '../platform/files';
import { isJsonObject } from '../platform/state-format';
import { baseOf, changedPaths } from '../project/git-changes';
import { appendHistory } from '../store/history';
import { TeamRecords } from '../store/team-records';
import { compareText } from '../text/order';
import { redactSecrets } from '../text/redact';
import { type ChangedFile, compareFile } from './changed-files';

function isChange(value: Record<string, unknown>): value is Record<string, unknown> & ChangeRecord {
  const hasTexts = ['id', 'at', 'repo', 'path', 'reason'].every((field) => typeof value[field] === 'string');
  const hasSymbols =
    Array.isArray(value.symbols) && value.symbols.every((it) => isJsonObject(it) && typeof it.name === 'string');
  return hasTexts && hasSymbols && FILE_ACTIONS.includes(value.action as FileAction);
}

function shelves({ project, state }: Checkout): TeamRecords<ChangeRecord> {
  return new TeamRecords(project, state, { dir: 'changes', isValid: isChange });
}

/** The latest first. */
export function readChanges(checkout: Checkout): { changes: ChangeRecord[]; problems: string[] } {
  const { records, problems } = shelves(checkout).list();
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
  const earlier = readChanges(checkout)
    .changes.filter((it) => it.repo === repo && it.path === path)
    .flatMap(({ symbols }) => symbols);
  const differing: ChangeRecord['symbols'] = [
    ...file.changed.map(({ before, after }) => {
      const was = before ? undefined : file.removed.find(({ shape }) => shape === after.shape)?.qualifiedName;
      return { name: after.qualifiedName, shape: after.shape, fingerprint: after.fingerprint, was };
    }),
    ...file.removed.map(({ qualifiedName, shape }) => ({ name: qualifiedName, shape })),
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
  const store = shelves(checkout);
  store.put(record, store.defaultSource);
  appendHistory(checkout.state, { event: 'change-recorded', id: record.id, repo, path });
  return record;
}

/** Against the head, or against the commit before it when the change is already committed. */
async function difference({ project, index }: Checkout, repository: Repository, path: string): Promise<ChangedFile> {
  for (const ref of repository.isGit ? ['HEAD', 'HEAD~1'] : []) {
    const base = await baseOf(repository, ref);
    const status = base === undefined ? undefined : (await changedPaths(repository, base, path))[0]?.[1];
    if (status) return compareFile(project, index, repository, path, status, base);
    if (base === undefined && ref === 'HEAD') break;
    if (ref !== 'HEAD') return { repo: repository.id, path, status: 'modified', changed: [], removed: [] };
  }
  return compareFile(
    project,
    index,
    repository,
    path,
    index.file(fileKey(repository.id, path)) ? 'added' : 'deleted',
    undefined,
  );
}
