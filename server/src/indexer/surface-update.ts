import { assembleSurface } from '../frameworks/assemble';
import type { AssemblyInput } from '../frameworks/shared/assembly-input';
import { Shifts } from '../frameworks/shifts';
import type { Finding } from '../graph/linker/file-links';
import type { FileKey } from '../model/ids';
import type { PackageInfo } from '../model/project';
import type { SchemaFacts } from '../model/schema-facts';
import type { IndexDocuments } from '../store/index-documents';
import { documentId, lookupKey } from '../store/index-layout';
import { type MovedLines, surfaceDocuments } from '../store/stored-surface';
import type { Draft } from './draft';

/**
 * Keeps the surface true to the findings. Assembling it costs as much as the project is large, so where an edit only
 * moved lines, it just notes where they went.
 */
export class SurfaceUpdate {
  /** Absent once more than a shift is known to have happened. */
  private shifts: Shifts | undefined;

  constructor(
    private readonly draft: Draft,
    edited: ReadonlySet<FileKey>,
  ) {
    this.shifts = new Shifts(edited);
  }

  needsAssembly(): void {
    this.shifts = undefined;
  }

  /** For each file that was linked. */
  setFindings(key: FileKey, findings: readonly Finding[]): void {
    const { draft, shifts } = this;
    const id = documentId.findings(key);
    const before = shifts && draft.get<Finding[]>(id);
    if (findings.length) draft.putIfChanged(id, findings, [lookupKey.hasFindings]);
    else draft.remove(id);
    // Read back, as JSON drops what is undefined.
    shifts?.compare(before ?? [], draft.get<Finding[]>(id) ?? []);
  }

  /** Returns whether the surface changed. */
  finish(packages: readonly PackageInfo[]): boolean {
    const shifted = this.shifts?.shiftedLines();
    const changes = shifted ? Array.from(shifted, ([key, lines]) => this.move(key, lines)) : this.assemble(packages);
    return changes.includes(true);
  }

  private move(key: FileKey, lines: ReadonlyMap<number, number>): boolean {
    if ([...lines].every(([before, now]) => before === now)) return false;
    const id = documentId.moved(key);
    const earlier = this.draft.get<MovedLines>(id);
    const moved = earlier?.map(([assembled, before]) => [assembled, lines.get(before) ?? before]) ?? [...lines];
    return this.draft.putIfChanged(id, moved, [lookupKey.hasMoved]);
  }

  private assemble(packages: readonly PackageInfo[]): boolean[] {
    const { draft } = this;
    const surface = assembleSurface(assemblyInputOf(draft, packages));
    return [
      ...draft.filesWith(lookupKey.hasMoved).map((key) => draft.remove(documentId.moved(key))),
      ...surfaceDocuments(surface).map(([id, list]) => draft.putIfChanged(id, list)),
    ];
  }
}

export function assemblyInputOf(
  documents: Pick<IndexDocuments, 'get' | 'filesWith'>,
  packages: readonly PackageInfo[],
): AssemblyInput {
  const byFile = <T>(key: string, idOf: (file: FileKey) => string): Map<FileKey, T> =>
    new Map(documents.filesWith(key).map((file) => [file, documents.get<T>(idOf(file)) as T]));
  return {
    findings: byFile<Finding[]>(lookupKey.hasFindings, documentId.findings),
    schemas: byFile<SchemaFacts>(lookupKey.hasSchema, documentId.schema),
    packages,
  };
}
