import type { CodeGraph } from '../graph/questions/code-graph';
import { callersOf } from '../graph/questions/uses';
import { RouteMatcher } from '../graph/route-matching';
import { pastCode } from '../knowledge/documents/past-code';
import { hasNewSignature } from '../knowledge/evidence/symbols';
import type { SymbolFact } from '../model/facts';
import { fileKey } from '../model/ids';
import type { Project } from '../model/project';
import type { ProjectIndex } from '../model/project-index';
import type { IndexReader } from '../store/index-reader';
import { stemsOf } from '../text/words';
import type { Bases, ChangedFile } from './changed-files';

/** Callers that did not change although the signature, the symbol or the route that they rely on did. */
export async function untouchedCallers(
  project: Project,
  graph: CodeGraph,
  index: IndexReader,
  files: ChangedFile[],
  bases: Bases,
): Promise<string[]> {
  const changed = files.flatMap((file) => file.changed);
  const touched = new Set(changed.map(({ id }) => id));
  const found = changed
    .filter(({ before, after }) => before && hasNewSignature(after, before))
    .flatMap(({ id, after }) =>
      callersOf(graph, [id])
        .filter((caller) => caller.via === 'calls' && !touched.has(caller.id))
        .map(({ path, line }) => `${path}:${line} calls ${after.qualifiedName}, whose signature changed`),
    );
  for (const { name, parent } of files.flatMap((file) => file.removed)) {
    if (parent === undefined)
      found.push(
        ...index.unresolvedCalls(name).map(({ path, line }) => `${path}:${line} calls ${name}, which is gone`),
      );
  }
  const unmatched = index.surface().requests.filter(({ routes }) => routes.length === 0);
  for (const [repository, base] of unmatched.length ? bases : []) {
    const matcher = new RouteMatcher(base ? (await pastCode(project, repository, index, base, undefined)).routes : []);
    for (const { method, url, path, line } of unmatched) {
      const [old] = matcher.match(method, url.replace(/^(https?:\/\/[^/]*|\{\?\})/, ''))?.routes ?? [];
      if (old && !index.surface().routes.some(({ id }) => id === old.id))
        found.push(`${path}:${line} requests ${old.method} ${old.pattern}, which is gone`);
    }
  }
  return found;
}

const MIN_LINES_OF_A_COPY = 3;

/** New top-level functions and classes that have an old one's code, or a name of the same words. */
export function duplicatesOf(index: ProjectIndex, files: ChangedFile[]): string[] {
  const isCandidate = ({ kind, parent }: SymbolFact): boolean =>
    parent === undefined && (kind === 'function' || kind === 'class');
  const added = files
    .filter(({ repo, path }) => index.file(fileKey(repo, path))?.role === 'source')
    .flatMap(({ changed }) => changed.filter(({ before, after }) => !before && isCandidate(after)));
  if (added.length === 0) return [];
  const wordsOf = ({ name }: SymbolFact): string => stemsOf(name).sort().join(' ');
  const isNew = new Set(added.map(({ id }) => id));
  const old = index
    .files()
    .flatMap(({ key, role }) =>
      role === 'source' ? index.symbolsIn(key).filter((it) => isCandidate(it) && !isNew.has(it.id)) : [],
    );
  return added.flatMap(({ after }) => {
    const words = wordsOf(after);
    const copy = old.find(
      (it) =>
        it.shape === after.shape &&
        (after.endLine - after.line + 1 >= MIN_LINES_OF_A_COPY || after.signature.length > 30),
    );
    // One word, such as `GET` or `handler`, is a convention rather than a repetition.
    const namesakes = words.includes(' ') ? old.filter((it) => it.exported && wordsOf(it) === words) : [];
    const twin = copy ?? (namesakes.length === 1 ? namesakes[0] : undefined);
    return twin ? [`${after.name} has the ${copy ? 'code' : 'name'} of ${twin.name} at ${twin.path}:${twin.line}`] : [];
  });
}
