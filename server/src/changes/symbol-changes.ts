import type { SymbolFact } from '../model/facts';
import type { SymbolNode } from '../model/graph';
import { fileKey } from '../model/ids';
import type { ProjectIndex } from '../model/project-index';
import { findSymbol, markSymbol } from './identity';

/** A symbol that is new, gone, or not as it was. One that moved or was renamed may have been edited too. */
export interface SymbolChange<T extends SymbolFact = SymbolNode> {
  change: 'added' | 'removed' | 'changed' | 'moved' | 'renamed';
  before?: T;
  after?: T;
}

/** The innermost symbols that differ between two versions of a file, by their syntax: layout and comments are no change. */
export function compareSymbols<T extends SymbolFact>(before: readonly T[], after: readonly T[]): SymbolChange<T>[] {
  const old = new Map(before.map((it) => [it.qualifiedName, it]));
  const present = new Set(after.map(({ qualifiedName }) => qualifiedName));
  const differing = after.filter((it) => old.get(it.qualifiedName)?.fingerprint !== it.fingerprint);
  const removed = before.filter(({ qualifiedName }) => !present.has(qualifiedName));
  // A class differs whenever a member does; it counts itself only if its own head changed, or nothing inside it did.
  const members = [...differing, ...removed].filter(({ kind }) => kind !== 'function' && kind !== 'handler');
  const explained = new Set(members.map(({ parent }) => parent));
  const countsItself = ({ qualifiedName, kind, signature }: T): boolean =>
    !explained.has(qualifiedName) || kind === 'interface' || old.get(qualifiedName)?.signature !== signature;
  return [
    ...differing.filter(countsItself).map((it): SymbolChange<T> => {
      const earlier = old.get(it.qualifiedName);
      return { change: earlier ? 'changed' : 'added', before: earlier, after: it };
    }),
    ...removed.map((it): SymbolChange<T> => ({ change: 'removed', before: it })),
  ];
}

/** Joins each removed symbol with the added one that it has become, just as a claim's evidence would follow it. */
export function withMoves(before: ProjectIndex, after: ProjectIndex, changes: SymbolChange[]): SymbolChange[] {
  const added = new Map(changes.flatMap((it) => (it.change === 'added' && it.after ? [[it.after.id, it]] : [])));
  const taken = new Set<SymbolChange>();
  const joined = changes.map((it): SymbolChange => {
    const old = it.change === 'removed' && added.size > 0 ? it.before : undefined;
    if (!old || old.kind === 'module') return it;
    const key = fileKey(old.repo, old.path);
    const successor = added.get(findSymbol(after, key, markSymbol(before, key, old))?.symbol.id ?? '');
    if (!successor || taken.has(successor)) return it;
    taken.add(successor);
    return { change: successor.after?.name === old.name ? 'moved' : 'renamed', before: old, after: successor.after };
  });
  return joined.filter((it) => !taken.has(it));
}
