import type { ProjectFiles } from '../languages/file-tree';
import type { CodeFacts } from '../model/code-facts';
import { type FileKey, type NodeId, splitSymbolId } from '../model/ids';
import type { CallRule } from '../model/rules';
import { CodeFile } from './code-file';
import { ImportResolver, type Resolution } from './import-resolver';

export interface CodeSource extends ProjectFiles {
  /** Values of environment variables, from the configuration. */
  env: Readonly<Record<string, string>>;
  /** The project's own conventions, from the configuration. Only frameworks read them. */
  rules: readonly CallRule[];
  code(key: FileKey): CodeFacts | undefined;
}

const MAX_LOADED_FILES = 3000;

/** The project's code as the linker sees it during one update of the index. */
export class Codebase {
  readonly resolver: ImportResolver;
  private readonly files = new Map<FileKey, CodeFile | undefined>();
  private readonly indexed = new Map<NodeId, boolean>();
  private readonly imports = new Map<CodeFile, Resolution[]>();
  private readonly reexported = new Map<CodeFile, Map<string, CodeFile>>();

  constructor(readonly source: CodeSource) {
    this.resolver = new ImportResolver(source);
  }

  /** Bounds the memory of a large update. Call it between files: values hold on to the files that they came from. */
  forgetIfLarge(): void {
    if (this.files.size < MAX_LOADED_FILES) return;
    this.files.clear();
    this.indexed.clear();
    this.imports.clear();
    this.reexported.clear();
  }

  isLoaded(key: FileKey): boolean {
    return this.files.has(key);
  }

  /** For a file that is unlikely to be read again. Its facts then die young, which costs the garbage collector nothing. */
  forget(file: CodeFile): void {
    this.files.delete(file.key);
    this.imports.delete(file);
    this.reexported.delete(file);
  }

  file(key: FileKey | undefined): CodeFile | undefined {
    if (key === undefined) return undefined;
    let file = this.files.get(key);
    if (!file && !this.files.has(key)) {
      const code = this.source.code(key);
      this.files.set(key, (file = code && new CodeFile(key, code)));
    }
    return file;
  }

  isIndexed(id: NodeId): boolean {
    let answer = this.indexed.get(id);
    if (answer === undefined)
      this.indexed.set(id, (answer = this.source.has(splitSymbolId(id)?.key ?? id) || this.source.has(id)));
    return answer;
  }

  resolveImport(file: CodeFile, index: number): Resolution {
    let resolved = this.imports.get(file);
    if (!resolved) this.imports.set(file, (resolved = []));
    return (resolved[index] ??= this.resolver.resolve(
      file.key,
      file.code.imports[index]?.specifier ?? '',
      file.semantics,
    ));
  }

  /** The files behind `file`'s chains of `export *`, nearest first. Barrels may form a ring. */
  barrelTargets(file: CodeFile): CodeFile[] {
    const seen = new Set([file]);
    for (const barrel of seen) {
      for (const index of barrel.code.reexports) {
        const target = this.file(this.resolveImport(barrel, index).key);
        if (target) seen.add(target);
      }
    }
    return [...seen].slice(1);
  }

  /** For each name that `file` exports through `export *`, the file that declares it. */
  reexports(file: CodeFile): ReadonlyMap<string, CodeFile> {
    let names = this.reexported.get(file);
    if (!names) {
      names = new Map();
      for (const target of this.barrelTargets(file).reverse()) {
        for (const [name] of target.code.exports) if (!/^(type:)?(default|=)$/.test(name)) names.set(name, target);
      }
      this.reexported.set(file, names);
    }
    return names;
  }
}
