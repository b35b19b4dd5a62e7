import { listedFiles, NOT_IN_CLONE, readBlobs, treeOf } from '../../changes/commit-files';
import type { FileToParse } from '../../indexer/parse-file';
import { isTestPath, languageOf } from '../../languages/file-kinds';
import { hasParser } from '../../languages/parsers';
import type { IndexedFile } from '../../model/graph';
import type { Project, Repository } from '../../model/project';
import type { ProjectIndex } from '../../model/project-index';
import { changedPaths } from '../../project/git-changes';
import { readProjectFile } from '../../project/read-file';
import { decodeText } from '../../text/decode';
import { escapePattern } from '../../text/patterns';
import { wordPattern } from './source-mentions';

/** How a lost word stood in its line: anyhow, as a declared name, or where a part of a route or a table could. */
export type Standing = 'any' | 'declared' | 'surface';

/** An earlier version of a file, and the wanted words that it has lost since. */
export interface LosingFile {
  file: FileToParse;
  lost: Record<Standing, Set<string>>;
}

/** A comment or an import declares nothing. */
const DECLARES_NOTHING = /^[ \t]*(?:\/[/*]|\* |#[ !]|import |\} from |from \S+ import )/;

const DESCRIBES_TABLES =
  /\b(create|alter) table\b|[a-z]Table\(|__tablename__|@(Entity|Table|Schema)\b|\bModel\b|\bSQLModel\b|^model |\.(define|model|collection)\(|\bColumn\(|mapped_column/im;

export function isManifest(path: string): boolean {
  return /(^|\/)package\.json$/.test(path);
}

export function isCode(path: string): boolean {
  return hasParser(languageOf(path));
}

export function textOf({ bytes }: FileToParse): string {
  return (bytes && decodeText(bytes)) ?? '';
}

/** The earlier versions of files that matter to some words. Commits share most versions, so each is read only once. */
export class PastFiles {
  private readonly words: Set<string>;
  /** By path and content. Undefined for a version that has lost none of the words. */
  private readonly versions = new Map<string, LosingFile | undefined>();
  private readonly unreadable = new Set<string>();
  private head: Promise<[tree: Map<string, string>, edited: Set<string>]> | undefined;

  constructor(
    private readonly project: Project,
    private readonly repository: Repository,
    private readonly index: ProjectIndex,
    words: readonly string[],
  ) {
    this.words = new Set(words);
  }

  async at(
    commit: string,
    withCode: boolean,
  ): Promise<{ losing: LosingFile[]; addedSince: IndexedFile[]; unread: string[] }> {
    const { project, repository } = this;
    const [tree, [today, edited]] = await Promise.all([treeOf(repository, commit), (this.head ??= this.readHead())]);
    const matters = (path: string): boolean => isManifest(path) || (withCode && isCode(path) && !isTestPath(path));
    const differing = [...tree.keys()].filter(
      (path) => (today.get(path) !== tree.get(path) || edited.has(path)) && matters(path),
    );
    const paths = listedFiles(project, repository, differing);
    const versionOf = (path: string): string => `${path} ${tree.get(path)}`;
    const unseen = paths.filter((path) => !this.versions.has(versionOf(path)));
    const { files, skipped } = await readBlobs(
      repository,
      commit,
      unseen.map((path) => [path, tree.get(path) ?? '']),
    );
    for (const path of unseen) this.versions.set(versionOf(path), undefined);
    for (const file of files) this.versions.set(versionOf(file.path), this.losing(file));
    for (const { path, reason } of skipped) if (reason === NOT_IN_CLONE) this.unreadable.add(versionOf(path));
    return {
      losing: paths.flatMap((path) => this.versions.get(versionOf(path)) ?? []),
      addedSince: this.index.files().filter(({ repo, path }) => repo === repository.id && !tree.has(path)),
      unread: paths.filter((path) => this.unreadable.has(versionOf(path))),
    };
  }

  private async readHead(): Promise<[Map<string, string>, Set<string>]> {
    const [tree, changed] = await Promise.all([treeOf(this.repository, 'HEAD'), changedPaths(this.repository, 'HEAD')]);
    return [tree, new Set(changed.map(([path]) => path))];
  }

  /** The words in a file's path count too, since a route may be named by its folders. */
  private losing(file: FileToParse): LosingFile | undefined {
    const inPath = file.path.split(/[/.]/).filter((word) => this.words.has(word));
    const lost = { any: new Set(inPath), declared: new Set(inPath), surface: new Set(inPath) };
    const kept = new Set(readProjectFile(this.project, file.repo, file.path)?.split('\n'));
    const text = textOf(file);
    const describesTables = DESCRIBES_TABLES.test(text);
    for (const line of text.split('\n')) {
      if (kept.has(line) || DECLARES_NOTHING.test(line)) continue;
      // A script's name, or a part of a route, may hold signs that an identifier cannot.
      const words = [/[\w$]+/g, /[\w$:.-]+/g].flatMap((pattern) => line.match(pattern) ?? []);
      for (const word of words.filter((it) => this.words.has(it))) {
        lost.any.add(word);
        if (mayDeclare(word, line)) lost.declared.add(word);
        if (describesTables || isInPath(word, line)) lost.surface.add(word);
      }
    }
    // The bytes are a view of all that git printed, which would otherwise stay in memory.
    return lost.any.size > 0
      ? { file: { ...file, bytes: file.bytes && Uint8Array.from(file.bytes) }, lost }
      : undefined;
  }
}

/** `'/orders/open'`, or all of a string, as in `@Get('open')`. */
function isInPath(word: string, line: string): boolean {
  return new RegExp(`[/^'"\`]${escapePattern(word)}[/$'"\`]`).test(line);
}

/** A name is declared at the start of its line, or after keywords and types alone. */
function mayDeclare(word: string, line: string): boolean {
  const before = line.slice(0, line.search(wordPattern([word])));
  const receiverless = before.replace(/^func \(.*?\)|\b(exports|prototype|self)\.$/, '');
  return !/[=('"`]|\b(return|await|new|throw|if)\b/.test(receiverless);
}
