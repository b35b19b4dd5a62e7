import { fileAt, type PastFile } from '../../changes/file-at';
import { wasMarkedAsText } from '../../changes/identity';
import { languageOf } from '../../languages/file-kinds';
import { locateLines } from '../../languages/located-syntax';
import { parserFor } from '../../languages/parsers';
import type { Evidence } from '../../model/evidence';
import type { Location } from '../../model/ids';
import type { Project } from '../../model/project';
import { runGit } from '../../platform/git';
import { remembered } from '../remembered';
import { redactedLines } from './capture';
import { findWindows, type Lines } from './windows';

/** What was not committed when it was checked is looked for in this many of the file's later commits. */
const MAX_LATER_COMMITS = 5;

export type FilePlace = Pick<Location, 'repo' | 'path'>;

export function pastFile(
  project: Project,
  { repo, path }: FilePlace,
  commit: string | undefined,
): Promise<PastFile | undefined> {
  const repository = project.repositories.find(({ id }) => id === repo);
  if (!commit || !repository?.isGit) return Promise.resolve(undefined);
  // A shallow clone, or a branch that was squashed, lacks the commit.
  return remembered([repository.root, commit, path, project.config.exclude], () =>
    fileAt(project, repository, commit, path),
  ).catch(() => undefined);
}

export async function committedSymbol(
  project: Project,
  place: FilePlace & { commit?: string },
  qualifiedName: string,
): Promise<string | undefined> {
  const file = await pastFile(project, place, place.commit);
  const symbol = file?.symbols.find((it) => it.qualifiedName === qualifiedName);
  return file && symbol && redactedLines(place.path, file.text, symbol.line, symbol.endLine);
}

/** The code as it was checked, for a record that holds none. Undefined if no commit has it so. */
export async function committedCopy(project: Project, evidence: Evidence): Promise<string | undefined> {
  for (const commit of [evidence.commit, ...(await laterCommits(project, evidence))]) {
    const file = await pastFile(project, evidence, commit);
    const place = file && (await placeAsChecked(file, evidence));
    if (file && place) return redactedLines(evidence.path, file.text, place.line, place.endLine);
  }
  return undefined;
}

async function laterCommits(project: Project, { repo, path, commit }: Evidence): Promise<string[]> {
  const root = project.repositories.find(({ id, isGit }) => id === repo && isGit)?.root;
  if (!root) return [];
  const range = commit ? `${commit}..HEAD` : 'HEAD';
  const listed = await runGit(root, 'rev-list', ['--reverse', '--end-of-options', range, '--', path]).catch(() => '');
  return listed.split('\n').filter(Boolean).slice(0, MAX_LATER_COMMITS);
}

async function placeAsChecked(file: PastFile, evidence: Evidence): Promise<Lines | undefined> {
  if (evidence.kind === 'symbol') return file.symbols.find(({ fingerprint }) => fingerprint === evidence.fingerprint);
  if (evidence.kind === 'file')
    return file.fingerprints.includes(evidence.fingerprint)
      ? { line: 1, endLine: file.text.trimEnd().split('\n').length }
      : undefined;
  // A route's or a table's fingerprint cannot be had from one file.
  if (evidence.kind !== 'range') return evidence;
  const parser =
    evidence.textual || wasMarkedAsText(evidence.file) ? undefined : await parserFor(languageOf(evidence.path));
  const syntax =
    parser?.locate(evidence.path, file.text) ?? locateLines(file.text, evidence.textual ? undefined : evidence.path);
  const distance = ({ line }: Lines): number => Math.abs(line - evidence.line);
  return findWindows(syntax, evidence.fingerprint, evidence.window, undefined).sort(
    (a, b) => distance(a) - distance(b),
  )[0];
}
