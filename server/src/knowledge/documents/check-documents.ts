import type { Location } from '../../model/ids';
import type { CallOptions } from '../../model/progress';
import type { Project, Repository } from '../../model/project';
import { runGit } from '../../platform/git';
import { readProjectFile } from '../../project/read-file';
import type { IndexReader } from '../../store/index-reader';
import { compareLocations, compareText } from '../../text/order';
import { DeadNames } from './dead-names';
import { DeadPaths } from './dead-paths';
import { DeadTargets } from './dead-targets';
import { type MarkdownFile, documentsAbove, documentsToCheck } from './instruction-files';
import { type PastCode, pastCode } from './past-code';
import { PastFiles } from './past-files';
import { PathHistory } from './path-history';
import { type Reference, referencesIn } from './references';
import { remembered } from '../remembered';
import { isStringInCode } from './source-mentions';
import type { Verdict } from './verdict';

export interface DeadReference extends Location, Verdict {
  /** From 1. */
  column: number;
  reference: string;
  message: string;
}

export interface DocumentReport {
  items: DeadReference[];
  documents: number;
  /** What could not be checked, and why. */
  notes: string[];
}

interface Authorship {
  commit: string;
  /** In seconds. */
  time: number;
}

interface Doubt {
  document: MarkdownFile;
  reference: Reference;
  words: string[];
  commit: string;
}

/** Each earlier state costs a few git commands and a small index. */
const MAX_PAST_STATES = 25;
/** Each mostly waits for git's blame. */
const DOCUMENTS_AT_ONCE = 6;

/** Finds the references in documents to what the project once had, and no longer has. */
export async function checkDocuments(
  project: Project,
  index: IndexReader,
  patterns: readonly string[],
  call: CallOptions,
): Promise<DocumentReport> {
  const documents = documentsToCheck(project, index, patterns);
  const above = project.repositories.map((repository) => documentsAbove(project, repository));
  const report: DocumentReport = { items: [], documents: documents.length + (above[0]?.length ?? 0), notes: [] };
  for (const repository of project.repositories) {
    const own = [...documents, ...above.flat()].filter(({ repo }) => repo === repository.id);
    if (own.length === 0) continue;
    const head = repository.isGit
      ? (await runGit(repository.root, 'rev-list', ['-1', '--ignore-missing', 'HEAD', '--'])).trim()
      : '';
    if (!head) {
      report.notes.push(
        `The documents of ${repository.id} were not checked: without commits, a dead reference cannot be told from an example.`,
      );
      continue;
    }
    if ((await runGit(repository.root, 'rev-parse', ['--is-shallow-repository'])).trim() === 'true') {
      report.notes.push(
        `${repository.id} is a shallow clone, so older dead references are missed. Fetch its whole history.`,
      );
    }
    await new RepositoryCheck(project, repository, index, head, report).run(own, call);
  }
  report.items.sort((a, b) => compareLocations(a, b) || a.column - b.column);
  return report;
}

/** Of a document above the repository, only the paths that lead into it are its to judge. */
async function judgePath(
  paths: DeadPaths,
  { path, prefix }: MarkdownFile,
  written: string,
  writtenAt: () => Promise<number>,
): Promise<Verdict | undefined> {
  if (prefix === undefined) return paths.judge(written, path, writtenAt);
  const lead = [prefix, `./${prefix}`].find((it) => written.startsWith(it) && written !== it);
  if (lead === undefined) return undefined;
  // With the repository's folder in front, even a short name is no example.
  const verdict = await paths.judge(`./${written.slice(lead.length)}`, '', () => Promise.resolve(0));
  return verdict && { ...verdict, replacement: verdict.replacement?.replace(/^\.\//, () => lead) };
}

class RepositoryCheck {
  private readonly names: DeadNames;

  constructor(
    private readonly project: Project,
    private readonly repository: Repository,
    private readonly index: IndexReader,
    private readonly head: string,
    private readonly report: DocumentReport,
  ) {
    this.names = new DeadNames(project, repository, index);
  }

  async run(documents: MarkdownFile[], { signal }: CallOptions): Promise<void> {
    const { project, repository, index } = this;
    const history = await PathHistory.read(project, repository);
    const paths = new DeadPaths(repository, history, (path) => isStringInCode(project, index, path));
    const targets = new DeadTargets(project, repository, history);
    const doubts: Doubt[] = [];
    const judgeDocument = async (document: MarkdownFile): Promise<void> => {
      for (const reference of referencesIn(readProjectFile(project, document.repo, document.path) ?? '')) {
        signal?.throwIfAborted();
        const { kind, text, drawn, hint } = reference;
        const authorship = (): Promise<Authorship> => this.authorship(document, reference.line, history);
        const report = (verdict: Verdict | undefined): boolean => this.add(document, reference, verdict);
        // An example counts only if it is a whole path, so no earlier file of that name may stand for it.
        const writtenAt = async (): Promise<number> => (hint === 'example' ? Infinity : (await authorship()).time);
        if (kind === 'path') report(await judgePath(paths, document, text, writtenAt));
        else if (kind === 'make' || kind === 'just')
          report(await targets.judge(kind, text, async () => [this.head, (await authorship()).commit]));
        else if (kind === 'glob') report(await paths.judgeGlob(text, document.path));
        else if (drawn)
          report(document.prefix === undefined ? await paths.judgeDrawn(drawn, document.path) : undefined);
        else {
          const words = this.names.doubtfulWords(reference);
          if (words.length > 0) doubts.push({ document, reference, words, commit: (await authorship()).commit });
        }
      }
    };
    for (let at = 0; at < documents.length; at += DOCUMENTS_AT_ONCE)
      await Promise.all(documents.slice(at, at + DOCUMENTS_AT_ONCE).map(judgeDocument));
    doubts.sort((a, b) => compareText(a.document.path, b.document.path) || a.reference.line - b.reference.line);
    const files = new PastFiles(
      project,
      repository,
      index,
      doubts.flatMap(({ words }) => words),
    );

    // A name counts if the project had it at the last commit, or when its line was written.
    const commits = [...new Set([this.head, ...doubts.map(({ commit }) => commit)])];
    let open = doubts;
    const unread = new Set<string>();
    for (const commit of commits.slice(0, MAX_PAST_STATES)) {
      signal?.throwIfAborted();
      const asked = open.filter((doubt) => commit === this.head || doubt.commit === commit);
      if (asked.length === 0) continue;
      const wordsOf = (fits: (reference: Reference) => boolean): string[] => [
        ...new Set(asked.flatMap((doubt) => (fits(doubt.reference) ? doubt.words : []))),
      ];
      const words = {
        names: wordsOf(({ kind }) => kind === 'name'),
        surface: asked.filter(({ reference }) => this.names.mayBeSurface(reference)).map(({ words }) => words),
        scripts: wordsOf(({ kind }) => kind === 'script'),
      };
      const read = (): Promise<PastCode> => pastCode(project, index, files, commit, words);
      const past = await (commit === this.head
        ? read()
        : remembered([this.repository.root, this.head, commit, words], read));
      for (const path of past.unread) unread.add(path);
      const dead = new Set(
        asked.filter(({ document, reference }) => this.add(document, reference, this.names.judge(reference, past))),
      );
      open = open.filter((doubt) => !dead.has(doubt));
    }
    if (unread.size > 0) {
      this.report.notes.push(
        `Git could not read earlier versions of ${[...unread].join(', ')} in ${this.repository.id}, so names from there are missed. Is it a partial clone?`,
      );
    }
    if (commits.length > MAX_PAST_STATES) {
      this.report.notes.push(
        `The names in ${this.repository.id} were compared with ${MAX_PAST_STATES} of the ${commits.length} commits that wrote them.`,
      );
    }
  }

  private add(
    { repo, path }: MarkdownFile,
    { text, line, column, method }: Reference,
    verdict: Verdict | undefined,
  ): boolean {
    if (!verdict) return false;
    const since = verdict.commit ? ` since ${verdict.commit.slice(0, 7)}` : '';
    const advice = verdict.replacement ? ` It is now ${verdict.replacement}.` : '';
    const fate =
      verdict.kind === 'glob'
        ? `matches no file${since}, so this rule is not loaded for it`
        : `no longer exists${since}`;
    const message = `The ${verdict.kind} ${method ? `${method} ` : ''}${verdict.subject ?? text} ${fate}.${advice}`;
    const isRepeat = this.report.items.some(
      (it) => it.repo === repo && it.path === path && it.line === line && it.column === column,
    );
    if (!isRepeat) this.report.items.push({ repo, path, line, column, reference: text, ...verdict, message });
    return true;
  }

  /** A line that is not committed counts as written at the head. */
  private async authorship(
    { path, hash, prefix }: MarkdownFile,
    line: number,
    { committed }: PathHistory,
  ): Promise<Authorship> {
    const key = [this.repository.root, this.head, path, hash];
    const found =
      prefix === undefined && committed.has(path)
        ? (await remembered(key, () => this.blame(path)))[line - 1]
        : undefined;
    return found && !/^0+$/.test(found.commit) ? found : { commit: this.head, time: Date.now() / 1000 };
  }

  private async blame(path: string): Promise<Authorship[]> {
    const output = await runGit(this.repository.root, 'blame', ['--line-porcelain', '-w', '--', path]);
    return [...output.matchAll(/^([0-9a-f]{40,64}) \d+ \d+[^]*?^committer-time (\d+)$/gm)].map(
      ([, commit = '', time]) => ({ commit, time: Number(time) }),
    );
  }
}
