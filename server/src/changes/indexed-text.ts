import type { IndexedFile, SymbolNode } from '../model/graph';
import { type FileKey, keyOf, type Location, locationOf, splitFileKey } from '../model/ids';
import { remembered } from '../model/list-map';
import type { Project } from '../model/project';
import { MAX_FILE_BYTES } from '../project/file-kinds';
import { readProjectFile } from '../project/read-file';
import type { IndexReader } from '../store/index-reader';
import { decodeText } from '../text/decode';
import { termsOf } from '../text/words';

/** A line that spells something. */
export interface Spelling extends Location {
  text: string;
}

/** A skipped file is searched up to this size. */
const MAX_BYTES = 32 * MAX_FILE_BYTES;

/** The text of the files in one state of the index, today's or a past one. */
export class IndexedText {
  private readonly texts = new Map<FileKey, string | undefined>();
  private readonly splitTexts = new Map<FileKey, readonly string[]>();
  private readonly holders = new Map<string, Set<FileKey>>();

  constructor(
    readonly project: Project,
    readonly index: IndexReader,
  ) {}

  read(key: FileKey): string | undefined {
    if (!this.texts.has(key)) {
      const { contents } = this.index;
      const { repo, path } = splitFileKey(key);
      const bytes = contents.get(key);
      this.texts.set(
        key,
        contents.has(key) ? bytes && decodeText(bytes) : readProjectFile(this.project, repo, path, MAX_BYTES),
      );
    }
    return this.texts.get(key);
  }

  /** None for a file that is not there. */
  linesIn(key: FileKey): readonly string[] {
    return remembered(this.splitTexts, key, () => this.read(key)?.split('\n') ?? []);
  }

  lineAt(place: Location): string | undefined {
    return this.linesIn(keyOf(place))[place.line - 1];
  }

  linesOf(symbol: SymbolNode): string[] {
    return this.linesIn(keyOf(symbol)).slice(symbol.line - 1, symbol.endLine);
  }

  /** The files that may spell a name, by the search index alone. */
  filesWith(name: string): IndexedFile[] {
    const [rarest = [], ...others] = termsOf(name)
      .map((term) => this.filesWithTerm(term))
      .sort((a, b) => a.size - b.size);
    return [...rarest]
      .filter((key) => others.every((set) => set.has(key)))
      .flatMap((key) => this.index.file(key) ?? []);
  }

  /** The lines of a file that match, but for those that are only a comment. */
  linesMatching(key: FileKey, pattern: RegExp): Spelling[] {
    const whole = this.read(key) ?? '';
    const inAnyLine = pattern.multiline ? pattern : new RegExp(pattern, `${pattern.flags}m`);
    return (inAnyLine.test(whole) ? this.linesIn(key) : []).flatMap((text, at) =>
      pattern.test(text) && !/^\s*(\/\/|\/?\*|#|--|<!--)/.test(text) ? { ...locationOf(key, at + 1), text } : [],
    );
  }

  private filesWithTerm(term: string): Set<FileKey> {
    return remembered(this.holders, term, () => new Set(this.index.postings(term).map(({ key }) => key)));
  }
}
