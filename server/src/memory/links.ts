import { isAbsolute, join, relative, resolve } from 'node:path';
import { fileKey, splitSymbolId, symbolId } from '../model/ids';
import type { CheckedLink, CodeLink } from '../model/memory';
import type { Project } from '../model/project';
import type { ProjectIndex } from '../model/project-index';
import { pathWithin, realPath, statIfPresent } from '../platform/files';
import type { ProjectPlaces } from './places';

const MOST_FILES = 30;
const MOST_SYMBOLS = 15;
/** An agent's last edit, and a formatter after it, land shortly after the log's last time. */
const SETTLING_MS = 120_000;
/** The end of a file's name; the rest is found by walking back, which is far cheaper than a pattern for all of it. */
const EXTENSION = /\.[a-z]{1,6}\b(?![.(]\w)/g;
const SPAN = /`(?:[\w$]+\.)?([A-Za-z_$][\w$]{2,60})(?:\(\))?`|\b([A-Za-z][a-z\d]+(?:[A-Z_][A-Za-z\d]+)+)\b/g;

export interface Touched {
  text: string;
  files: string[];
  /** The conversation's folder. */
  folder?: string;
  /** What stands for that folder, now that its worktree is gone. */
  mainFolder?: string;
  /** When the conversation's log ends. */
  until: string;
}

type Place = Pick<CodeLink, 'repo' | 'path'>;

/** Ties chunks to the files that their tools worked on or their text names, and to the symbols that it names. */
export class Linker {
  private readonly places = new Map<string, Place | undefined>();
  private readonly written = new Map<string, number | undefined>();
  private readonly declared = new Map<string, string[]>();

  constructor(
    private readonly project: Project,
    private readonly checkouts: ProjectPlaces,
    private readonly index: ProjectIndex | undefined,
  ) {}

  linksOf({ text, files, folder, mainFolder, until }: Touched): CodeLink[] {
    const placeOf = (name: string): Place | undefined =>
      folder && mainFolder
        ? this.placeOf(relative(folder, resolve(folder, name)), mainFolder)
        : this.placeOf(name, folder);
    const named = namedFiles(text).flatMap((name) => placeOf(name) ?? []);
    const worked = files.flatMap((name) => placeOf(name) ?? []);
    const all = [...worked, ...named.filter((place) => this.writtenAt(place) !== undefined)];
    const places = new Map(all.map((place) => [fileKey(place.repo, place.path), place]));
    const link = (place: Place, symbol?: string): CodeLink => ({
      ...place,
      symbol,
      hash: this.index && fingerprintOf(this.index, { ...place, symbol }),
      ...((this.writtenAt(place) ?? 0) > Date.parse(until) + SETTLING_MS && { rewritten: true }),
    });
    const symbols = this.symbolsIn(text, places).flatMap((id) => this.index?.symbol(id) ?? []);
    return [
      ...[...places.values()].slice(0, MOST_FILES).map((place) => link(place)),
      ...symbols.map(({ repo, path, qualifiedName }) => link({ repo, path }, qualifiedName)),
    ];
  }

  /** A name counts where a linked file declares it, or where it has several words and one declaration. */
  private symbolsIn(text: string, files: Map<string, Place>): string[] {
    const { index } = this;
    if (!index) return [];
    const ids = new Set<string>();
    for (const [, quoted, name = quoted!] of text.matchAll(SPAN)) {
      if (!this.declared.has(name)) {
        const exact = index.symbolsNamed(name).filter((it) => it.name === name && it.kind !== 'module');
        this.declared.set(
          name,
          exact.map(({ id }) => id),
        );
      }
      const all = this.declared.get(name)!;
      const near = all.filter((id) => files.has(splitSymbolId(id)?.key ?? ''));
      const [only, other] = near.length ? near : /.[A-Z_]/.test(name) ? all : [];
      if (only && !other && ids.add(only).size >= MOST_SYMBOLS) break;
    }
    return [...ids];
  }

  private placeOf(name: string, folder = this.project.root): Place | undefined {
    const key = `${folder}\n${name}`;
    if (!this.places.has(key)) this.places.set(key, name.includes('\0') ? undefined : this.locate(name, folder));
    return this.places.get(key);
  }

  private locate(name: string, folder: string): Place | undefined {
    const path = name.replaceAll('\\', '/');
    const isOwn = this.checkouts.holds(folder);
    // A log from another machine names the same files under another folder.
    const inner = isOwn || !isAbsolute(path) ? path : (pathWithin(folder, path) ?? path);
    const absolute = realPath(resolve(isOwn ? folder : this.project.root, inner));
    return statIfPresent(absolute)?.isDirectory() ? undefined : this.checkouts.fileAt(absolute);
  }

  private writtenAt({ repo, path }: Place): number | undefined {
    const key = fileKey(repo, path);
    const root = this.project.repositories.find(({ id }) => id === repo)?.root ?? this.project.root;
    if (!this.written.has(key)) this.written.set(key, statIfPresent(join(root, path))?.mtimeMs);
    return this.written.get(key);
  }
}

function namedFiles(text: string): string[] {
  const names = new Set<string>();
  for (const { 0: extension, index } of text.matchAll(EXTENSION)) {
    let start = index;
    while (start > 0 && index - start < 250 && /[\p{L}\d_./\\-]/u.test(text[start - 1]!)) start--;
    if (start < index && names.add(text.slice(start, index) + extension).size >= 2 * MOST_FILES) break;
  }
  return [...names];
}

/** Layout and comments play no part in it. */
function fingerprintOf(index: ProjectIndex, { repo, path, symbol }: CodeLink): string | undefined {
  const key = fileKey(repo, path);
  return symbol ? index.symbol(symbolId(key, symbol))?.fingerprint : index.outline(key)?.fingerprint;
}

/** How the code of a chunk stands now. */
export function checkLinks(
  index: ProjectIndex | undefined,
  links: CodeLink[],
): { code: CheckedLink[]; stale: boolean } {
  const code = links.map((link): CheckedLink => {
    const { repo, path, symbol, hash, rewritten } = link;
    if (!index || !hash) return { repo, path, symbol, state: 'unknown' };
    const now = fingerprintOf(index, link);
    const line = symbol ? index.symbol(symbolId(fileKey(repo, path), symbol))?.line : undefined;
    return {
      repo,
      path,
      symbol,
      line,
      state: !now ? 'gone' : now !== hash ? 'changed' : rewritten ? 'unknown' : 'same',
    };
  });
  return { code, stale: code.some(({ state }) => state === 'changed' || state === 'gone') };
}
