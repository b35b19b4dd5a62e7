import type { Comparison } from '../changes/compare';
import type { SymbolFact } from '../model/facts';
import { fileKey } from '../model/ids';
import type { ProjectIndex } from '../model/project-index';
import { stemsOf } from '../text/words';

const MIN_LINES_OF_A_COPY = 3;

/** New top-level functions and classes that have an old one's code, or a name of the same words. */
export function duplicatesOf(index: ProjectIndex, { symbols }: Comparison): string[] {
  const isCandidate = ({ kind, parent }: SymbolFact): boolean =>
    parent === undefined && (kind === 'function' || kind === 'class');
  const added = symbols
    .flatMap(({ change, after }) => (change === 'added' && after ? after : []))
    .filter((it) => isCandidate(it) && index.file(fileKey(it.repo, it.path))?.role === 'source');
  if (added.length === 0) return [];
  const wordsOf = ({ name }: SymbolFact): string => stemsOf(name).sort().join(' ');
  const isNew = new Set(added.map(({ id }) => id));
  const old = index
    .files()
    .flatMap(({ key, role }) =>
      role === 'source' ? index.symbolsIn(key).filter((it) => isCandidate(it) && !isNew.has(it.id)) : [],
    );
  return added.flatMap((after) => {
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
