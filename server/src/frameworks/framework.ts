import type { ResultRule } from '../graph/evaluator/evaluator';
import type { Finding } from '../graph/linker/file-links';
import type { Observer } from '../graph/linker/observer';
import type { Semantics } from '../languages/language';
import type { FileKey } from '../model/ids';
import { addToList } from '../model/list-map';
import type { PackageInfo } from '../model/project';
import type { SchemaFacts } from '../model/schema-facts';

/**
 * Reads routes, tables, queries or requests off linked code, one file at a time, as findings. It keeps no state between
 * files: whatever takes several files' findings is left to the assembly of its kind. It is not shown tests.
 */
export interface Framework extends Observer {
  name: string;
  language: Semantics['name'] | 'any';
  /**
   * It is active in a repository that declares one of these packages, or that has no manifest of that language at all,
   * and in any file that imports one. Without a list it is always active.
   */
  packages?: readonly (string | RegExp)[];
  /** Tells the evaluator what one of the framework's calls gives. */
  resultOf?: ResultRule;
}

/** What the assembly of routes, tables and requests works from. */
export interface AssemblyInput {
  /** By file, in order of their keys. */
  findings: ReadonlyMap<FileKey, readonly Finding[]>;
  /** Of SQL and Prisma files that are no tests, in order of their keys. */
  schemas: ReadonlyMap<FileKey, SchemaFacts>;
  packages: readonly PackageInfo[];
}

const byKind = new WeakMap<AssemblyInput['findings'], Map<string, Finding[]>>();

/** The findings of one kind, from every file. */
export function findingsOf<T extends Finding>({ findings }: AssemblyInput, kind: T['kind']): T[] {
  let kinds = byKind.get(findings);
  if (!kinds) {
    byKind.set(findings, (kinds = new Map()));
    for (const ofFile of findings.values()) for (const finding of ofFile) addToList(kinds, finding.kind, finding);
  }
  return (kinds.get(kind)?.slice() ?? []) as T[];
}
