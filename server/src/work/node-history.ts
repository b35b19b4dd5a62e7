import { fileAt } from '../changes/file-at';
import type { Checkout } from '../knowledge/checkout';
import { PathHistory } from '../knowledge/documents/path-history';
import { UserError } from '../model/errors';
import type { SymbolFact } from '../model/facts';
import { fileKey } from '../model/ids';
import type { Commit, Repository } from '../model/project';
import type { ChangeRecord } from '../model/work';
import { runGit } from '../platform/git';
import { shallowCommits } from '../platform/git-files';
import { baseOf, changedPaths } from '../project/git-changes';
import { redactSecrets } from '../text/redact';
import { readChanges } from './change-log';

/** A file, which may be gone, or one symbol in it. */
export interface Subject {
  repository: Repository;
  path: string;
  symbol?: SymbolFact;
}

export interface NodeHistory {
  changes: ChangeRecord[];
  commits: Commit[];
  problems: string[];
}

interface Past {
  commits: Commit[];
  /** Every path that it has had. */
  paths: Set<string>;
  /** The words of the lines that commits took out of it, which hold its earlier names. */
  words: Set<string>;
}

const MAX_COMMITS = 50;
const FORMAT = '--format=%x01%H %cI %s';

/** The recorded reasons and the commits of a file or symbol, under every name that it has had. */
export async function historyOf(checkout: Checkout, subject: Subject, withCommits: boolean): Promise<NodeHistory> {
  const { repository, path, symbol } = subject;
  const { changes: all, problems } = readChanges(checkout);
  const past: Past = { commits: [], paths: new Set([path]), words: new Set() };
  if (withCommits && repository.isGit) {
    await readPast(checkout, subject, past).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      problems.push(`The commits are not known. ${error.message}`);
    });
  }
  // The oldest commit of a shallow clone seems to have written every line.
  const cutOff = shallowCommits(repository.root);
  const commits = past.commits.filter(({ hash }) => !cutOff.includes(hash));
  if (commits.length < past.commits.length)
    problems.push('This is a shallow clone, so older commits are missing. Run `git fetch --unshallow` for them.');

  const exists = (change: ChangeRecord, name: string): boolean =>
    checkout.index.symbolsIn(fileKey(change.repo, change.path)).some((it) => it.qualifiedName === name);
  const names = new Set([symbol?.qualifiedName]);
  const shapes = new Set([symbol?.shape]);
  const changes = all.filter((change) => {
    const isHere = change.repo === repository.id && past.paths.has(change.path);
    if (!symbol || (isHere && change.symbols.length === 0)) return isHere;
    const matches = change.symbols.filter(({ name, shape }) => {
      if (isHere && [...names].some((it) => name === it || name.startsWith(`${it}.`))) return true;
      return !exists(change, name) && (shapes.has(shape) || (isHere && past.words.has(name.split('.').at(-1) ?? '')));
    });
    // Going back in time, each match may reveal an earlier name.
    for (const { name, shape, was } of matches) {
      names.add(name).add(was ?? name);
      shapes.add(shape);
      past.paths.add(change.path);
    }
    return matches.length > 0;
  });
  return { changes, commits, problems };
}

async function readPast({ project }: Checkout, { repository, path, symbol }: Subject, past: Past): Promise<void> {
  if (!(await baseOf(repository, 'HEAD'))) return;
  const status = (await changedPaths(repository, 'HEAD', path))[0]?.[1];
  const committed = status === 'added' ? await formerPath(await PathHistory.read(project, repository), path) : path;
  if (committed === undefined) return;
  past.paths.add(committed);
  const log = (...args: string[]): Promise<string> =>
    runGit(repository.root, 'log', [`-${MAX_COMMITS}`, FORMAT, ...args]);
  const ofFile = await log('--follow', '--name-only', '--relative', 'HEAD', '--', committed);
  for (const line of ofFile.split('\n')) if (line && !line.startsWith('\x01')) past.paths.add(line);
  if (!symbol) return void (past.commits = commitsIn(ofFile));

  // Git counts lines as the head has them.
  const old = (status && (await fileAt(project, repository, 'HEAD', committed))?.symbols) ?? [symbol];
  const range =
    old.find((it) => it.qualifiedName === symbol.qualifiedName) ?? old.find((it) => it.shape === symbol.shape);
  if (!range) return;
  const ofLines = await log(`-L${range.line},${range.endLine}:${committed}`, 'HEAD');
  past.commits = commitsIn(ofLines);
  past.words.add(range.name);
  for (const [, name = ''] of ofLines.matchAll(
    /^-.*?\b(?:function|class|def|const|async|public|private|static)\s+([\w$]+)\s*[(<=:{]/gm,
  ))
    past.words.add(name);
}

async function formerPath(history: PathHistory, path: string): Promise<string | undefined> {
  for (const [old, { commit }] of history.deleted) if (!commit && (await history.successorOf(old)) === path) return old;
  return undefined;
}

function commitsIn(log: string): Commit[] {
  return log
    .split('\n')
    .filter((line) => line.startsWith('\x01'))
    .map((line) => {
      const [hash = '', date = '', ...subject] = line.slice(1).split(' ');
      return { hash, date, subject: redactSecrets(subject.join(' ')) };
    });
}
