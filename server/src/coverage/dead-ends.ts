import type { IndexedText } from '../changes/indexed-text';
import type { CodeGraph } from '../graph/questions/code-graph';
import { withNested } from '../graph/questions/containment';
import { isBuiltInMethod } from '../graph/questions/namesakes';
import type { Edge, SymbolNode } from '../model/graph';
import { keyOf } from '../model/ids';
import { ownerSymbol } from '../model/owner-symbol';
import { type BlindSpot, blindSpot } from './blind-spot';
import type { Reach } from './reach';

const DECLARES_ONLY = /\b(Protocol|ABC|ABCMeta|abstract)\b/;

/** Members of an interface that nothing is seen to implement, although a function of their name reaches a table. */
export function unimplementedSpots(graph: CodeGraph, reach: Reach): BlindSpot[] {
  const hasNamesake = (member: SymbolNode): boolean =>
    !isBuiltInMethod(member.name) &&
    graph.namesakes.candidatesFor({ ...member, from: member.id }).some(({ id }) => reach.wouldGrowBy(id));
  const isDeclaredOnly = (member: SymbolNode): boolean => {
    const owner = ownerSymbol(graph.index, member);
    return (
      owner !== undefined &&
      (owner.kind === 'interface' || (owner.kind === 'class' && DECLARES_ONLY.test(owner.signature)))
    );
  };
  return reach.code
    .filter((it) => isDeclaredOnly(it) && !graph.outgoing(it.id).some(({ kind }) => kind !== 'uses'))
    .filter((it) => graph.hierarchy.overriding(it.id).length === 0 && hasNamesake(it))
    .map((it) =>
      blindSpot(
        'use',
        it.name,
        it,
        `Nothing is seen to implement ${it.qualifiedName}. Name the interface where it is implemented.`,
      ),
    );
}

/** Objects that a library made from the project's functions, such as a queue or a loader, where those write a table. */
export function holderSpots(graph: CodeGraph, reach: Reach): BlindSpot[] {
  const { below } = reach;
  const uses = [...below].flatMap((id) =>
    graph.outgoing(id).filter(({ kind, to }) => kind === 'uses' && !below.has(to)),
  );
  // A call on that line which is linked has found the member that it means.
  const isLinked = ({ from, line }: Edge): boolean =>
    graph.outgoing(from).some((it) => it.line === line && it.kind !== 'uses');
  return [...new Map(uses.map((edge) => [edge.to, edge])).values()].flatMap((edge) => {
    const holder = graph.index.symbol(edge.to);
    if ((holder?.kind !== 'constant' && holder?.kind !== 'variable') || isLinked(edge)) return [];
    if (!withNested(graph, [holder.id]).some((id) => reach.wouldGrowBy(id, { byWrite: true }))) return [];
    return blindSpot(
      'use',
      holder.name,
      edge,
      `${holder.name} was given code that writes a table, and may run it here. Read how it is made.`,
    );
  });
}

const SETS_GLOBAL = /\b(?:global|globalThis)\.(\w+)\s*=(?!=)/;

/** Where a trace that falls short uses what was put on `global`, which is not linked. */
export function globalSpots(text: IndexedText, reach: Reach): BlindSpot[] {
  const code = reach.isSuspect ? reach.code : [];
  if (code.length === 0 || text.index.surface().nodes.table.length === 0) return [];
  const settings = text
    .filesWith('global')
    .filter(({ role }) => role === 'source')
    .flatMap((file) => text.linesMatching(file.key, SETS_GLOBAL));
  return settings.flatMap((setting) => {
    const name = SETS_GLOBAL.exec(setting.text)?.[1] ?? '';
    const isUse = new RegExp(String.raw`(?:(?<![.\w])|\b(?:global|globalThis)\.)${name}(\.\w+)*\(`);
    const isDeclaration = new RegExp(String.raw`\b(const|let|var|import|function|class)\b[^=;(]*\b${name}\b`);
    const user = code
      .filter((it) => it.repo === setting.repo)
      .find(
        (it) => text.linesOf(it).some((line) => isUse.test(line)) && !isDeclaration.test(text.read(keyOf(it)) ?? ''),
      );
    const message = `${name} is put on the global object at ${setting.path}:${setting.line}, and is not followed. Read it there.`;
    return user && !(name in globalThis) ? blindSpot('use', name, user, message) : [];
  });
}
