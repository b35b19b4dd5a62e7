import { semanticsOf } from '../languages/file-kinds';
import { changedNames, dependsOn, keysOfPresence } from '../model/dependencies';
import type { CodeFacts } from '../model/code-facts';
import type { FileKey } from '../model/ids';
import type { IndexDocuments } from '../store/index-documents';

/** Collects the files whose links a set of changes may affect, from the dependencies that the linker noted. */
export class Invalidation {
  readonly files = new Set<FileKey>();
  private readonly seen = new Set<string>();

  constructor(private readonly base: IndexDocuments) {}

  appearedOrVanished(key: FileKey): void {
    this.wholly(key);
    // An import of theirs may now lead elsewhere, and so may everything that was read through it.
    for (const presence of keysOfPresence(key)) for (const importer of this.mark(presence)) this.wholly(importer);
  }

  edited(key: FileKey, before: CodeFacts | undefined, after: CodeFacts | undefined): void {
    this.files.add(key);
    if (!before || !after) return this.wholly(key);
    this.mark(dependsOn.layout(key));
    const names = changedNames(before, after);
    if (names.includes('=') || names.includes('*')) return this.wholly(key);
    for (const name of names) this.mark(dependsOn.name(key, name));

    const [old, now] = [new Set(before.exports.map(([name]) => name)), new Set(after.exports.map(([name]) => name))];
    const exported = [...old, ...now].filter((name) => old.has(name) !== now.has(name));
    for (const barrel of exported.length ? this.barrelsAbove(key) : []) {
      for (const name of exported) this.mark(dependsOn.name(barrel, name));
      // It may use the name itself, and no file notes a dependency on its own names.
      if (semanticsOf(barrel)?.hasStarImports) this.files.add(barrel);
    }
  }

  private wholly(key: FileKey): void {
    this.files.add(key);
    for (const file of [key, ...this.barrelsAbove(key)]) {
      this.mark(dependsOn.file(file));
      this.mark(dependsOn.layout(file));
    }
  }

  private barrelsAbove(key: FileKey): FileKey[] {
    const found = new Set([key]);
    for (const file of found) for (const barrel of this.base.filesWith(dependsOn.reexport(file))) found.add(barrel);
    return [...found].slice(1);
  }

  /** Returns the dependents, the first time that a key is marked. */
  private mark(dependency: string): FileKey[] {
    if (this.seen.has(dependency)) return [];
    this.seen.add(dependency);
    const dependents = this.base.filesWith(dependency);
    for (const file of dependents) this.files.add(file);
    return dependents;
  }
}
