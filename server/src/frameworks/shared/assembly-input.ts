import type { FileKey } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { PackageInfo } from '../../model/project';
import type { SchemaFacts } from '../../model/schema-facts';
import type { Finding } from '../api';

/** What the assembly of routes, tables and requests works from. */
export interface AssemblyInput {
  /** By file, in order of their keys. */
  findings: ReadonlyMap<FileKey, readonly Finding[]>;
  /** Of SQL and Prisma files that are no tests, in order of their keys. */
  schemas: ReadonlyMap<FileKey, SchemaFacts>;
  packages: readonly PackageInfo[];
  /** Gains each kind of finding that is asked for. */
  kindsRead?: Set<string>;
}

const byKind = new WeakMap<AssemblyInput['findings'], Map<string, Finding[]>>();

/** The findings of one kind, from every file. */
export function findingsOf<T extends Finding>({ findings, kindsRead }: AssemblyInput, kind: T['kind']): T[] {
  kindsRead?.add(kind);
  let kinds = byKind.get(findings);
  if (!kinds) {
    byKind.set(findings, (kinds = new Map()));
    for (const ofFile of findings.values()) for (const finding of ofFile) addToList(kinds, finding.kind, finding);
  }
  return (kinds.get(kind)?.slice() ?? []) as T[];
}
