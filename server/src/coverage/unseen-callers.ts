import type { IndexedText } from '../changes/indexed-text';
import type { CodeGraph } from '../graph/questions/code-graph';
import { isTellingName } from '../graph/questions/namesakes';
import { edgesFromEntriesBehind } from '../graph/questions/request-hooks';
import { languageOf } from '../languages/file-kinds';
import type { SymbolNode } from '../model/graph';
import { keyOf, type NodeId } from '../model/ids';
import { isMemberOfType, ownerSymbol } from '../model/owner-symbol';
import { type BlindSpot, blindSpot } from './blind-spot';
import { searchedUpToLimit } from './search-limit';
import { symbolSpellings } from './spellings';

const HAS_BASE = /\b(extends|implements)\b|^class \w+\((?!object\)|ABC\)|\))/;
const DECORATOR = /^\s*@([\w.]+)/;
/** These register nothing. A template's filters are linked, so one without users has none. */
const PLAIN_DECORATOR =
  /(^|\.)((static|class|abstract)method|\w*property|setter|\w*contextmanager|\w*cache|overload|override|deprecated|wraps|atomic|filter|\w+_tag)$/;
/** What the routers that go by files call in a module. */
const CONVENTIONAL_EXPORT =
  /^(default|generate(Metadata|Viewport|Static\w+|Sitemaps|ImageMetadata)|get(Static\w+|ServerSideProps)|meta|links|headers|handle\w*|onRequestError)$/;

/** For a function that nothing is known to call, why something still may. */
export function unseenCallers(text: IndexedText, graph: CodeGraph, symbol: SymbolNode): BlindSpot[] {
  if (!/^(function|method)$/.test(symbol.kind) || graph.incoming(symbol.id).length > 0) return [];
  const owner = ownerSymbol(text.index, symbol);
  const spelled = owner?.kind === 'class' ? symbolSpellings(text, owner) : [];
  if (spelled.length > 0) return spelled;
  const reason = ownReason(text, symbol) ?? reasonOfHolder(graph, symbol, owner);
  const message = `A library may call ${symbol.name}, since ${reason}. Read how it is used there.`;
  return reason === undefined ? [] : [blindSpot('use', symbol.name, symbol, message)];
}

/** A class fits an interface of TypeScript without naming it, so the calls of one that nothing implements may be its own. */
export function callsThroughInterfaces(graph: CodeGraph, method: SymbolNode): BlindSpot[] {
  const { index, hierarchy, namesakes } = graph;
  if (method.kind !== 'method' || ownerSymbol(index, method)?.kind !== 'class') return [];
  const mayStandForIt = (member: SymbolNode): boolean => {
    if (member.name !== method.name || !isMemberOfType(index, member)) return false;
    const isLikely =
      isTellingName(method.name) || namesakes.isNamedLikeHolder(ownerSymbol(index, member)?.name ?? '', method);
    return isLikely && member.repo === method.repo && hierarchy.overriding(member.id).length === 0;
  };
  return index
    .symbolsNamed(method.name)
    .filter(mayStandForIt)
    .flatMap((member) => {
      const message = `This uses ${member.qualifiedName}, which nothing is seen to implement. Name the interface where it is implemented.`;
      return index.edgesTo(member.id).map((at) => blindSpot('use', method.name, at, message));
    });
}

function ownReason(text: IndexedText, symbol: SymbolNode): string | undefined {
  const { name, path, exported, parent } = symbol;
  if (languageOf(path) === 'python' && /^__(?!init__)\w+__$/.test(name)) return 'Python itself calls such a method';
  const head = text.linesOf(symbol);
  const decorators = head
    .slice(
      0,
      head.findIndex((line) => !DECORATOR.test(line)),
    )
    .map((it) => DECORATOR.exec(it)?.[1] ?? '');
  const registering = decorators.find((it) => !PLAIN_DECORATOR.test(it));
  if (registering !== undefined) return `${registering} may register it`;
  const isWholeModule = /^\s*(export default|module\.exports\s*=)/.test(head[0] ?? '');
  const isLoadable = parent === undefined && (isWholeModule || (exported && CONVENTIONAL_EXPORT.test(name)));
  return isLoadable && languageOf(path) !== 'python' ? 'its file may be loaded by its path' : undefined;
}

function reasonOfHolder(
  graph: CodeGraph,
  { qualifiedName, kind }: SymbolNode,
  owner: SymbolNode | undefined,
): string | undefined {
  if (owner?.kind !== 'class') {
    const isLocal = owner?.kind === 'function' && languageOf(owner.path) === 'python';
    const isMember = (kind === 'method' || qualifiedName.includes('.')) && !isLocal && owner?.kind !== 'interface';
    return isMember ? 'the object that holds it may be handed on' : undefined;
  }
  const hasForeignBase =
    HAS_BASE.test(owner.signature) && !graph.outgoing(owner.id).some(({ kind }) => kind === 'inherits');
  const isHandedOver = graph.incoming(owner.id).some(({ kind }) => kind === 'references');
  return hasForeignBase || isHandedOver ? `it may know ${owner.name}` : undefined;
}

/** Where a chain of users ends in code that a library runs, entries and tests may lie beyond it. */
export function blindSpotsOfEnds(text: IndexedText, graph: CodeGraph, reached: readonly NodeId[]): BlindSpot[] {
  const isUnused = (id: NodeId): boolean => graph.incoming(id).length + edgesFromEntriesBehind(graph, id).length === 0;
  const unused = [...new Set(reached)].filter(isUnused);
  const isSource = (symbol: SymbolNode): boolean => text.index.file(keyOf(symbol))?.role === 'source';
  const symbols = unused.flatMap((id) => text.index.symbol(id) ?? []).filter(isSource);
  const events = unused.flatMap((id) => graph.node(id) ?? []).filter(({ kind }) => kind === 'event');
  return [
    ...searchedUpToLimit(symbols, (symbol) => spotsOfEnd(text, graph, symbol)),
    ...events.map((it) => blindSpot('use', it.name, it, `A library may send ${it.name}. Read when it does.`)),
  ];
}

function spotsOfEnd(text: IndexedText, graph: CodeGraph, symbol: SymbolNode): BlindSpot[] {
  const { kind, name, parent, path } = symbol;
  const isDefaultOfUnimported = name === 'default' && graph.index.filesUsing(keyOf(symbol)).length === 0;
  if (parent === undefined && (kind === 'handler' || isDefaultOfUnimported))
    return [blindSpot('use', name, symbol, 'A library may run this code. Read when it does.')];
  const unseen = unseenCallers(text, graph, symbol);
  // Python's settings name functions in text.
  const mayBeSpelled = unseen.length === 0 && kind === 'function' && languageOf(path) === 'python';
  return mayBeSpelled ? symbolSpellings(text, symbol) : unseen;
}
