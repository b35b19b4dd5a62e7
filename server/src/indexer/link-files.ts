import { ActiveFrameworks } from '../frameworks/active';
import { Codebase, type CodeSource } from '../graph/codebase';
import { linkFile, type LinkResult } from '../graph/linker/link-file';
import { messageOf } from '../model/errors';
import type { FileKey } from '../model/ids';
import type { CallOptions } from '../model/progress';
import { documentId, lookupKey } from '../store/index-layout';
import { CorruptIndexError } from '../store/working-index/errors';
import { hashOf } from '../text/hash';
import type { Draft } from './draft';
import { LookAhead } from './look-ahead';
import { Pacer } from './pacing';
import { NotParsedYet, type ParsePool } from './parse-pool';
import type { SurfaceUpdate } from './surface-update';

export interface LinkOutcome {
  linked: number;
  importsChanged: boolean;
}

export async function linkFiles(
  draft: Draft,
  source: CodeSource,
  { keys, pool }: { keys: FileKey[]; pool: ParsePool },
  surface: SurfaceUpdate,
  call: CallOptions,
): Promise<LinkOutcome> {
  const codebase = new Codebase(source);
  const frameworks = new ActiveFrameworks(source);
  const outcome: LinkOutcome = { linked: 0, importsChanged: false };
  const pacer = new Pacer('link', keys.length, call);
  const link = async (key: FileKey): Promise<void> => {
    await pacer.pause(outcome.linked);
    codebase.forgetIfLarge();
    const entry = source.has(key) && draft.file(key);
    const wasRead = codebase.isLoaded(key);
    const file = entry && codebase.file(key);
    if (!file) return;
    const result = guarded(() => {
      const active = frameworks.of(file);
      const observers = entry.role === 'test' ? active.filter(({ readsTests }) => readsTests) : active;
      return linkFile(codebase, file, observers, active);
    });
    const { links, unresolved, problem, findings, dependencies } = result;
    const lookups = dependencies.concat(
      [...new Set(links.map((link) => link[2]))].map(lookupKey.target),
      [...new Set(unresolved.map((call) => call[0]))].map(lookupKey.unresolved),
      problem === undefined ? [] : [lookupKey.hasProblem],
    );
    const document = { links, unresolved, problem, dependencies: hashOf(dependencies.join('\n')) };
    draft.putIfChanged(documentId.links(key), document, lookups);
    const imports = links.filter(([kind]) => kind === 'imports').map(([, , to, line]) => [to, line]);
    if (draft.putIfChanged(documentId.imports(key), imports)) outcome.importsChanged = true;
    surface.setFindings(key, findings);
    draft.remove(documentId.checked(key));
    outcome.linked++;
    if (entry.role === 'test' && !wasRead) codebase.forget(file);
  };
  if (pool.hasPendingScripts) await new LookAhead(pool, source).linkAll(keys, link, call);
  else for (const key of keys) await link(key);
  return outcome;
}

/** Code that the linker cannot digest costs that file its links, and is reported; it never stops the index. */
function guarded(link: () => LinkResult): LinkResult {
  try {
    return link();
  } catch (error) {
    if (error instanceof CorruptIndexError || error instanceof NotParsedYet) throw error;
    const problem = `its calls and routes could not be linked (${messageOf(error)})`;
    return { links: [], unresolved: [], findings: [], dependencies: [], problem };
  }
}
