import { ASSEMBLIES } from '../frameworks/assemble';
import type { AssemblyInput } from '../frameworks/shared/assembly-input';
import { Shifts } from '../frameworks/shifts';
import type { Finding } from '../graph/linker/file-links';
import type { FileKey } from '../model/ids';
import type { PackageInfo } from '../model/project';
import type { SchemaFacts } from '../model/schema-facts';
import { SURFACE_SECTIONS, type SurfaceSection } from '../model/surface';
import type { IndexDocuments } from '../store/index-documents';
import { documentId, lookupKey } from '../store/index-layout';
import { type MovedLines, readSurface, sectionDocuments } from '../store/stored-surface';
import type { Draft } from './draft';

type KindsBySection = Partial<Record<SurfaceSection, string[]>>;

/**
 * Keeps the surface true to the findings. Assembling a section costs as much as the project is large, so that is only
 * done where one of the findings that it was made from has changed. For the others, it notes where their lines went.
 */
export class SurfaceUpdate {
  private readonly kinds: KindsBySection;
  /** A section is absent once more than a shift is known to have happened to it. */
  private readonly shifts = new Map<SurfaceSection, Shifts>();

  constructor(
    private readonly draft: Draft,
    edited: ReadonlySet<FileKey>,
  ) {
    this.kinds = { ...draft.base?.get<KindsBySection>(documentId.assembledFrom) };
    for (const section of SURFACE_SECTIONS) if (this.kinds[section]) this.shifts.set(section, new Shifts(edited));
  }

  needsAssembly(): void {
    this.shifts.clear();
  }

  /** For each file that was linked, or that is gone. */
  setFindings(key: FileKey, findings: readonly Finding[]): void {
    const { draft } = this;
    const id = documentId.findings(key);
    const before = this.shifts.size > 0 ? (draft.get<Finding[]>(id) ?? []) : undefined;
    if (findings.length) draft.putIfChanged(id, findings, [lookupKey.hasFindings]);
    else draft.remove(id);
    if (!before) return;
    // Read back, as JSON drops what is undefined.
    const after = draft.get<Finding[]>(id) ?? [];
    for (const [section, shifts] of this.shifts) {
      const isRead = ({ kind }: Finding): boolean => this.kinds[section]?.includes(kind) === true;
      shifts.compare(before.filter(isRead), after.filter(isRead));
    }
  }

  /** Returns whether the surface changed. */
  finish(packages: readonly PackageInfo[]): boolean {
    let input: AssemblyInput | undefined;
    const changes = SURFACE_SECTIONS.flatMap((section) => {
      const shifted = this.shifts.get(section)?.shiftedLines();
      if (shifted) return Array.from(shifted, ([key, lines]) => this.move(section, key, lines));
      return this.assemble(section, (input ??= assemblyInputOf(this.draft, packages)));
    });
    this.draft.putIfChanged(documentId.assembledFrom, this.kinds);
    return changes.includes(true);
  }

  private move(section: SurfaceSection, key: FileKey, lines: ReadonlyMap<number, number>): boolean {
    if ([...lines].every(([before, now]) => before === now)) return false;
    const id = documentId.moved(section, key);
    const earlier = this.draft.get<MovedLines>(id);
    const moved = earlier?.map(([assembled, before]) => [assembled, lines.get(before) ?? before]) ?? [...lines];
    return this.draft.putIfChanged(id, moved, [lookupKey.hasMoved(section)]);
  }

  private assemble(section: SurfaceSection, input: AssemblyInput): boolean[] {
    const { draft } = this;
    const assembly = ASSEMBLIES[section];
    const kindsRead = new Set(assembly.needs?.flatMap((needed) => this.kinds[needed] ?? []));
    const assembled = assembly.assemble({ ...input, kindsRead }, readSurface(draft));
    this.kinds[section] = [...kindsRead].sort();
    return [
      ...draft.filesWith(lookupKey.hasMoved(section)).map((key) => draft.remove(documentId.moved(section, key))),
      ...sectionDocuments(section, assembled).map(([id, list]) =>
        list.length > 0 ? draft.putIfChanged(id, list) : draft.remove(id),
      ),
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
