import { basename, join } from 'node:path';
import type { Project, Repository, StateLocation } from '../../model/project';
import { writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent } from '../../platform/files';
import { readHead, runGit } from '../../platform/git';
import { parseJsonObject } from '../../platform/state-format';
import { hashOf } from '../../text/hash';
import { redactSecrets } from '../../text/redact';
import { clip } from '../../text/shorten';
import { termsOf } from '../../text/words';

export type PastCommit = [
  hash: string,
  subject: string,
  /** The subject's search terms, each between spaces. */
  terms: string,
  /** Indexes into `paths`. */
  files: number[],
];

/** A repository's recent commits, newest first, with their files under the names that they have now. */
export interface CommitHistory {
  head: string;
  paths: string[];
  commits: PastCommit[];
}

const LAYOUT = 2;
const MAX_COMMITS = 3000;
/** A sweeping commit says little about any one file. */
const MAX_FILES_IN_COMMIT = 30;
const MAX_MOVES = 300;
const MAX_SUBJECT = 160;

interface LoggedCommit {
  hash: string;
  subject: string;
  paths: string[];
}

/** From the cache, with no git process, unless HEAD has moved. Undefined without git or a commit. */
export async function commitHistoryOf(
  state: StateLocation | undefined,
  repository: Repository,
): Promise<CommitHistory | undefined> {
  if (!repository.isGit) return undefined;
  const { root, id } = repository;
  const known = readHead(root);
  const head = known ? known.commit : (await runGit(root, 'rev-parse', ['HEAD'])).trim();
  if (!head) return undefined;
  if (!state) return renew(root, head, undefined);
  const file = join(state.stateDir, 'cache', `commits-${hashOf(id)}.json`);
  const stored = parseJsonObject(readTextIfPresent(file));
  const isSound = stored?.layout === LAYOUT && Array.isArray(stored.commits) && Array.isArray(stored.paths);
  const cached = isSound ? (stored as unknown as CommitHistory) : undefined;
  if (cached?.head === head) return cached;

  const history = await renew(root, head, cached);
  try {
    writeFileAtomic(file, JSON.stringify({ layout: LAYOUT, ...history }));
  } catch {
    // In an agent's sandbox the state may be read-only; the answer is only slower for it.
  }
  return history;
}

/** Fills the caches ahead of the first query, which reports whatever goes wrong here. */
export async function prepareCommitHistories(project: Project, state: StateLocation): Promise<void> {
  await Promise.allSettled(project.repositories.map((repository) => commitHistoryOf(state, repository)));
}

async function renew(root: string, head: string, cached: CommitHistory | undefined): Promise<CommitHistory> {
  const earlier = cached && (await isAncestor(root, cached.head, head)) ? cached : undefined;
  const { commits, renamed } = parseLog(await log(root, earlier ? `${earlier.head}..${head}` : head));
  const numbers = new Map<string, number>();
  const numberOf = (path: string): number => numbers.get(path) ?? numbers.set(path, numbers.size).size - 1;
  const fresh = commits.map(({ hash, subject, paths }): PastCommit => {
    const shown = clip(redactSecrets(subject), MAX_SUBJECT);
    const meaning = shown.replace(/^(?:feat|fix|chore|refactor|perf)\b|#\d+/gi, '');
    return [hash, shown, ` ${[...new Set(termsOf(meaning))].join(' ')} `, paths.map(numberOf)];
  });
  const kept = (earlier?.commits ?? [])
    .slice(0, MAX_COMMITS - fresh.length)
    .map(([hash, subject, terms, files]): PastCommit => {
      const paths = files.map((file) => earlier?.paths[file] ?? '');
      return [hash, subject, terms, paths.map((path) => numberOf(renamed.get(path) ?? path))];
    });
  return { head, paths: [...numbers.keys()], commits: [...fresh, ...kept] };
}

async function isAncestor(root: string, old: string, head: string): Promise<boolean> {
  // After a rebase the old commit may be gone altogether.
  const base = await runGit(root, 'merge-base', ['--end-of-options', old, head]).catch(() => '');
  return base.trim() === old;
}

async function log(root: string, range: string): Promise<string> {
  const options = [
    `--max-count=${MAX_COMMITS}`,
    '--no-merges',
    '--relative',
    '--name-status',
    '-z',
    '--format=%x01%h %s',
  ];
  const withRenames = (similarity: string): Promise<string> =>
    runGit(root, 'log', [...options, similarity, `-l${MAX_MOVES}`, '--end-of-options', range, '--']);
  // A partial clone lacks the old contents that telling an edited rename takes.
  return withRenames('-M').catch(() => withRenames('-M100%'));
}

/** `renamed` leads from each former path to the present one. */
function parseLog(output: string): { commits: LoggedCommit[]; renamed: Map<string, string> } {
  const renamed = new Map<string, string>();
  const commits: LoggedCommit[] = [];
  for (const record of output.split('\x01').slice(1)) {
    const [title = '', ...fields] = record.split('\0');
    const paths: string[] = [];
    const [added, deleted]: [string[], string[]] = [[], []];
    const moves: [string, string][] = [];
    for (let at = 0; at + 1 < fields.length; at += 2) {
      const status = fields[at]!.trim();
      const former = status.startsWith('R') ? fields[++at] : undefined;
      const path = renamed.get(fields[at + 1] ?? '') ?? fields[at + 1] ?? '';
      if (status === 'A' || status === 'D') (status === 'A' ? added : deleted).push(fields[at + 1] ?? '');
      if (former !== undefined) moves.push([former, path]);
      if (status !== 'D' && status !== 'R100') paths.push(path);
    }
    // Where git could not compare contents, a file that leaves one folder and enters another is taken to have moved.
    for (const former of deleted.length > MAX_MOVES ? [] : deleted) {
      const [path, ...others] = added.filter((it) => basename(it) === basename(former));
      if (path && others.length === 0) moves.push([former, renamed.get(path) ?? path]);
    }
    for (const [former, path] of moves) renamed.set(former, path);
    const space = title.indexOf(' ');
    if (paths.length > 0 && paths.length <= MAX_FILES_IN_COMMIT) {
      commits.push({ hash: title.slice(0, space), subject: title.slice(space + 1), paths });
    }
  }
  return { commits, renamed };
}
