import { listingsWith } from '../frameworks/shared/files-named';
import type { Codebase } from '../graph/codebase';
import { isScript, semanticsOf } from '../languages/file-kinds';
import type { CodeFacts } from '../model/code-facts';
import { changedNames, dependsOn, foldersAbove, keysOfPresence } from '../model/dependencies';
import { type FileKey, splitFileKey } from '../model/ids';
import type { IndexDocuments } from '../store/index-documents';
import { changedReexports, type CodeStates, keptImportLeadsElsewhere } from './import-changes';

/** Collects the files whose links a set of changes may affect, from the dependencies that the linker noted. */
export class Invalidation {
  private readonly files = new Set<FileKey>();
  private readonly seen = new Set<string>();
  private readonly editedScripts = new Set<FileKey>();
  /** Those that looked for a file which has come or gone. */
  private readonly importers = new Set<FileKey>();
  /** The scripts whose `export *` lines were edited. */
  private readonly barrels = new Set<FileKey>();

  constructor(private readonly base: IndexDocuments) {}

  appearedOrVanished(key: FileKey): void {
    this.files.add(key);
    this.markUsers(key);
    const { repo, path } = splitFileKey(key);
    for (const folder of foldersAbove(path)) this.mark(dependsOn.folder(repo, folder));
    for (const listing of listingsWith(key)) this.mark(listing);
    for (const presence of keysOfPresence(key))
      for (const importer of this.mark(presence)) this.importers.add(importer);
  }

  edited(key: FileKey, before: CodeFacts | undefined, after: CodeFacts | undefined): void {
    this.files.add(key);
    if (!before || !after) return this.wholly(key);
    this.mark(dependsOn.layout(key));
    const names = changedNames(before, after);
    if (names.includes('=') || (names.includes('*') && !isScript(key))) return this.wholly(key);
    if (isScript(key)) this.editedScripts.add(key);
    if (names.includes('*')) this.barrels.add(key);
    for (const name of names) this.mark(dependsOn.name(key, name));

    const [old, now] = [new Set(before.exports.map(([name]) => name)), new Set(after.exports.map(([name]) => name))];
    const exported = [...old, ...now].filter((name) => old.has(name) !== now.has(name));
    for (const barrel of exported.length ? this.barrelsAbove(key) : []) {
      for (const name of exported) this.mark(dependsOn.name(barrel, name));
      // It may use the name itself, and no file notes a dependency on its own names.
      if (semanticsOf(barrel)?.hasStarImports) this.files.add(barrel);
    }
  }

  /** The imports that were resolved under this dependency key may name other files now. */
  leadsElsewhere(dependency: string): void {
    for (const importer of this.mark(dependency)) this.wholly(importer);
  }

  /** Call it once all changes are known: only then can imports be resolved. */
  outdatedFiles(before: Codebase, after: Codebase): FileKey[] {
    const states = { before, after };
    for (const key of this.importers) {
      // A new file mostly comes with the lines that import it, and those are judged as any other edit.
      if (!this.editedScripts.has(key) || keptImportLeadsElsewhere(states, key)) this.wholly(key);
    }
    for (const key of this.barrels)
      for (const barrel of [key, ...this.barrelsAbove(key)]) this.markReexports(states, barrel);
    return [...this.files];
  }

  private markReexports(states: CodeStates, barrel: FileKey): void {
    const names = changedReexports(states, barrel);
    if (!names) this.wholly(barrel);
    for (const name of names ?? []) this.mark(dependsOn.name(barrel, name));
  }

  private wholly(key: FileKey): void {
    this.files.add(key);
    for (const file of [key, ...this.barrelsAbove(key)]) this.markUsers(file);
  }

  private markUsers(key: FileKey): void {
    this.mark(dependsOn.file(key));
    this.mark(dependsOn.layout(key));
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
