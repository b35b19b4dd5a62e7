import { ActiveFrameworks } from '../frameworks/active';
import { assembleSurface } from '../frameworks/assemble';
import { Codebase, type CodeSource } from '../graph/codebase';
import type { Finding } from '../graph/linker/file-links';
import { linkFile, type LinkResult } from '../graph/linker/link-file';
import { messageOf } from '../model/errors';
import type { FileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import type { PackageInfo } from '../model/project';
import type { SchemaFacts } from '../model/schema-facts';
import { documentId, lookupKey, SURFACE_PARTS } from '../store/index-layout';
import { hashOf } from '../text/hash';
import type { Draft } from './draft';
import { eachPaced } from './pacing';

export interface LinkOutcome {
  linked: number;
  importsChanged: boolean;
  findingsChanged: boolean;
}

export async function linkFiles(
  draft: Draft,
  source: CodeSource,
  keys: FileKey[],
  call: CallOptions,
): Promise<LinkOutcome> {
  const codebase = new Codebase(source);
  const frameworks = new ActiveFrameworks(source.packages);
  const outcome: LinkOutcome = { linked: 0, importsChanged: false, findingsChanged: false };
  await eachPaced(keys.sort(), 'link', call, (key) => {
    codebase.forgetIfLarge();
    const entry = draft.file(key);
    const file = entry && codebase.file(key);
    if (!file) return;
    const active = frameworks.of(file);
    const rules = active.flatMap(({ resultOf }) => resultOf ?? []);
    const { result, problem } = guarded(() => linkFile(codebase, file, entry.role === 'test' ? [] : active, rules));
    const { links, unresolved, findings, dependencies } = result;
    const lookups = new Set([
      ...dependencies,
      ...links.map(([, , to]) => lookupKey.target(to)),
      ...unresolved.map(([name]) => lookupKey.unresolved(name)),
      ...(problem === undefined ? [] : [lookupKey.hasProblem]),
    ]);
    const document = { links, unresolved, problem, dependencies: hashOf(dependencies.join('\n')) };
    draft.putIfChanged(documentId.links(key), document, [...lookups]);
    const imports = links.filter(([kind]) => kind === 'imports').map(([, , to, line]) => [to, line]);
    if (draft.putIfChanged(documentId.imports(key), imports)) outcome.importsChanged = true;
    const id = documentId.findings(key);
    if (findings.length ? draft.putIfChanged(id, findings, [lookupKey.hasFindings]) : draft.remove(id))
      outcome.findingsChanged = true;
    draft.remove(documentId.checked(key));
    outcome.linked++;
  });
  return outcome;
}

/** Code that the linker cannot digest costs that file its links, and is reported; it never stops the index. */
function guarded(link: () => LinkResult): { result: LinkResult; problem?: string } {
  try {
    return { result: link() };
  } catch (error) {
    if (error instanceof Error && error.name === 'CorruptIndexError') throw error;
    const problem = `its calls and routes could not be linked (${messageOf(error)})`;
    return { result: { links: [], unresolved: [], findings: [], dependencies: [] }, problem };
  }
}

/** Returns whether the surface changed. */
export function assemble(draft: Draft, packages: readonly PackageInfo[]): boolean {
  const surface = assembleSurface({
    findings: draft.withKey<Finding[]>(lookupKey.hasFindings),
    schemas: draft.withKey<SchemaFacts>(lookupKey.hasSchema),
    packages,
  });
  return SURFACE_PARTS.map((part) => draft.putIfChanged(documentId.surface(part), surface[part])).includes(true);
}
