import type { CheckedLinks, FileLinks, Link } from '../graph/linker/file-links';
import type { Outline } from '../model/facts';
import type { Edge, IndexedFile, SymbolNode, UnresolvedCall } from '../model/graph';
import { type FileKey, type NodeId, splitFileKey, splitSymbolId, symbolId } from '../model/ids';
import type { PackageInfo, SkippedFile } from '../model/project';
import { remembered } from '../model/list-map';
import type { ProjectIndex } from '../model/project-index';
import type { Surface } from '../model/surface';
import { compareText } from '../text/order';
import type { IndexDocuments } from './index-documents';
import { documentId, fileOfDocument, lookupKey } from './index-layout';
import { readSurface } from './stored-surface';

/** Answers from one state of the working index. It takes no lock and loads no parser. */
export class IndexReader implements ProjectIndex {
  readonly version: string;
  private readonly symbols = new Map<FileKey, SymbolNode[]>();
  private readonly edges = new Map<FileKey, Edge[]>();
  private readonly users = new Map<NodeId, readonly FileKey[]>();
  private readonly unresolved = new Map<string, readonly UnresolvedCall[]>();
  private storedSurface: Surface | undefined;

  constructor(
    readonly documents: IndexDocuments,
    /** Whether the type checker's edges are part of the answers. */
    private readonly withChecked = true,
    /** In a past state, the files that are not as on disk. Undefined marks one that it lacks. */
    readonly contents: ReadonlyMap<FileKey, Uint8Array | undefined> = new Map(),
  ) {
    this.version = documents.reader.version;
  }

  get structure(): string {
    const { paths, packages } = this.documents.meta?.revisions ?? {};
    return `${paths} ${packages}`;
  }

  withoutChecked(): IndexReader {
    return new IndexReader(this.documents, false, this.contents);
  }

  files(): readonly IndexedFile[] {
    return this.documents.files;
  }

  file(key: FileKey): IndexedFile | undefined {
    const entry = this.documents.entry(key);
    return entry?.skipped === undefined ? entry : undefined;
  }

  skipped(): readonly SkippedFile[] {
    const unread = [...this.documents.entries.values()].flatMap(({ repo, path, skipped, inConflict }) => {
      const reason = skipped ?? (inConflict && 'it has an unresolved merge conflict');
      return reason === undefined ? [] : [{ repo, path, reason }];
    });
    const unlinked = this.documents
      .filesWith(lookupKey.hasProblem)
      .map((key) => ({ ...splitFileKey(key), reason: this.links(key)?.problem ?? '' }));
    return [...(this.documents.get<SkippedFile[]>(documentId.skipped) ?? []), ...unread, ...unlinked].sort(
      (a, b) => compareText(a.repo, b.repo) || compareText(a.path, b.path),
    );
  }

  packages(): readonly PackageInfo[] {
    return this.documents.get<PackageInfo[]>(documentId.packages) ?? [];
  }

  outline(key: FileKey): Outline | undefined {
    return this.documents.get(documentId.outline(key));
  }

  symbolsIn(key: FileKey): readonly SymbolNode[] {
    let nodes = this.symbols.get(key);
    if (!nodes) {
      const { repo, path } = splitFileKey(key);
      nodes =
        this.outline(key)?.symbols.map((it) => ({ id: symbolId(key, it.qualifiedName), repo, path, ...it })) ?? [];
      this.symbols.set(key, nodes);
    }
    return nodes;
  }

  symbol(id: NodeId): SymbolNode | undefined {
    const key = splitSymbolId(id)?.key;
    return key === undefined ? undefined : this.symbolsIn(key).find((symbol) => symbol.id === id);
  }

  symbolsNamed(name: string): SymbolNode[] {
    const wanted = name.toLowerCase();
    const isNamed = (symbol: SymbolNode): boolean =>
      symbol.name.length === name.length && symbol.name.toLowerCase() === wanted;
    return this.documents.filesWith(lookupKey.symbol(name)).flatMap((key) => this.symbolsIn(key).filter(isNamed));
  }

  filesWithShape(shape: string): FileKey[] {
    return this.documents.filesWith(lookupKey.shape(shape));
  }

  edgesIn(key: FileKey): readonly Edge[] {
    let edges = this.edges.get(key);
    if (!edges) {
      this.edges.set(key, (edges = this.edgesWhere(key, () => true)));
    }
    return edges;
  }

  importsOf(key: FileKey): readonly [FileKey, number][] {
    return this.documents.get(documentId.imports(key)) ?? [];
  }

  edgesFrom(id: NodeId): Edge[] {
    return this.edgesIn(splitSymbolId(id)?.key ?? id).filter(({ from }) => from === id);
  }

  edgesTo(id: NodeId): Edge[] {
    return this.filesUsing(id).flatMap((key) => this.edgesWhere(key, (link) => link[2] === id));
  }

  filesUsing(id: NodeId): readonly FileKey[] {
    return remembered(this.users, id, () => [...new Set(this.documents.filesWith(lookupKey.target(id)))].sort());
  }

  unresolvedCalls(name: string): readonly UnresolvedCall[] {
    return remembered(this.unresolved, name, () =>
      this.documents.filesWith(lookupKey.unresolved(name)).flatMap((key) => this.unresolvedIn(key, name)),
    );
  }

  unresolvedIn(key: FileKey, only?: string): UnresolvedCall[] {
    const settled = this.checked(key)?.settled;
    return (this.links(key)?.unresolved ?? [])
      .filter(([name, , line]) => name === (only ?? name) && !settled?.includes(`${line} ${name}`))
      .map(([name, from, line, traits]) => ({
        name,
        from: symbolId(key, from),
        ...splitFileKey(key),
        line,
        ...traits,
      }));
  }

  surface(): Surface {
    return (this.storedSurface ??= readSurface(this.documents));
  }

  postings(term: string): { key: FileKey; weight: number }[] {
    return this.documents.reader
      .lookup(lookupKey.term(term))
      .map(({ id, weight }) => ({ key: fileOfDocument(id), weight }));
  }

  private edgesWhere(key: FileKey, isWanted: (link: Link) => boolean): Edge[] {
    const { repo, path } = splitFileKey(key);
    return (this.links(key)?.links ?? [])
      .concat(this.checked(key)?.links ?? [])
      .filter(isWanted)
      .map(([kind, from, to, line, certainty, receiver]): Edge => {
        return { kind, from: from ? symbolId(key, from) : key, to, repo, path, line, certainty, receiver };
      });
  }

  private links(key: FileKey): FileLinks | undefined {
    return this.documents.get(documentId.links(key));
  }

  private checked(key: FileKey): CheckedLinks | undefined {
    return this.withChecked ? this.documents.get(documentId.checked(key)) : undefined;
  }
}
