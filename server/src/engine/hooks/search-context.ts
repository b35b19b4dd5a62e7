import type { Conversation } from '../../agents/hooks/conversation';
import { IndexedText } from '../../changes/indexed-text';
import { CodeGraph } from '../../graph/questions/code-graph';
import { labelOf } from '../../graph/questions/uses';
import type { InitializedCheckout } from '../../knowledge/checkout';
import { isTestPath } from '../../languages/file-kinds';
import { flowOf } from '../../model/edge-kinds';
import type { Edge, SymbolNode } from '../../model/graph';
import { type Location, type NodeId } from '../../model/ids';
import { isSurfaceKind, spellingOf } from '../../model/node-kinds';
import { entriesOf, type Entry } from '../../model/surface';
import type { IndexReader } from '../../store/index-reader';
import { hashOf } from '../../text/hash';
import { inlineCode } from '../../text/markdown';
import { wholeWord } from '../../text/patterns';
import { linesWithin } from '../../text/tokens';

const MAX_TOKENS = 185;
const MAX_NAMESAKES = 3;
const MAX_PLACES = 3;

type Indexed = Pick<InitializedCheckout, 'project'> & { index: IndexReader };

/** After a text search for some of the project's names: what its results cannot show. */
export function searchContext(
  checkout: Indexed,
  conversation: Conversation,
  searched: readonly string[],
): string | undefined {
  const shown = linesWithin(unheardFacts(checkout, conversation, searched), MAX_TOKENS);
  if (shown.length === 0) return undefined;
  const claimed = conversation.claim([
    ...searched.map((name) => `searched:${name}`),
    ...shown.map((line) => `fact:${hashOf(line)}`),
  ]);
  return shown.filter((line) => claimed.has(`fact:${hashOf(line)}`)).join('\n') || undefined;
}

export function unheardFacts(
  { project, index }: Indexed,
  conversation: Conversation,
  searched: readonly string[],
): string[] {
  const fresh = searched.filter((name) => !conversation.has(`searched:${name}`));
  const facts = new UnspelledFacts(new IndexedText(project, index));
  const lines = new Set(fresh.flatMap((name) => facts.about(name)));
  return [...lines].filter((line) => !conversation.has(`fact:${hashOf(line)}`));
}

/** Links of the map whose two ends do not share a spelling. */
class UnspelledFacts {
  private readonly graph: CodeGraph;

  constructor(private readonly text: IndexedText) {
    this.graph = new CodeGraph(text.index);
  }

  about(name: string): string[] {
    const { index } = this.text;
    const own = name.slice(name.lastIndexOf('.') + 1);
    const symbols = index
      .symbolsNamed(own)
      .filter((it) => it.kind !== 'module' && `.${it.qualifiedName}`.endsWith(`.${name}`) && !isTestPath(it.path));
    const isMeant = (entry: Entry): boolean =>
      entry.name === name ||
      (name.includes('/') ? entry.name.endsWith(name.replace(/\/$/, '')) : entry.name.endsWith(`.${name}`));
    const entries = entriesOf(index.surface()).filter(isMeant);
    const tables = index.surface().nodes.table.filter((it) => it.name === name);
    const few = <T>(all: T[]): T[] => (all.length <= MAX_NAMESAKES ? all : []);
    return [
      ...few(symbols).flatMap((symbol) => this.aboutSymbol(symbol)),
      ...few(entries).flatMap((entry) => this.aboutEntry(entry.id)),
      ...few(tables).flatMap(({ id }) => this.unspelledUses(id, name, 'is written', ({ kind }) => kind === 'writes')),
    ];
  }

  private aboutSymbol({ id, name }: SymbolNode): string[] {
    const { graph } = this;
    const handled = graph.incoming(id).filter((edge) => flowOf(edge) === 'enters');
    const sent = graph.outgoing(id).filter((edge) => flowOf(edge) === 'sends');
    return [
      ...handled.flatMap(({ from }) => this.aboutEntry(from)),
      ...sent.map(
        (edge) =>
          `${inlineCode(name)} ${edge.certainty === 'inferred' ? 'may reach' : 'reaches'} ${this.withHandler(edge.to)}.`,
      ),
      ...this.unspelledUses(id, name, 'is called under another name', ({ kind }) => kind === 'calls'),
    ];
  }

  private aboutEntry(id: NodeId): string {
    const senders = this.graph.incoming(id).filter(({ path }) => !isTestPath(path));
    return `${this.withHandler(id)}${senders.length > 0 ? `, is reached from ${this.places(senders)}` : ''}.`;
  }

  private withHandler(entry: NodeId): string {
    const { graph } = this;
    const handles = graph.outgoing(entry).find((edge) => flowOf(edge) === 'enters');
    const handler = handles && graph.node(handles.to);
    const node = graph.node(entry);
    const name = inlineCode(
      node && isSurfaceKind(node.kind) ? spellingOf({ kind: node.kind, name: node.name }) : labelOf(graph, entry),
    );
    return handler ? `${name}, handled at ${this.place(handler)}` : name;
  }

  private unspelledUses(id: NodeId, name: string, verb: string, isWanted: (edge: Edge) => boolean): string[] {
    const word = wholeWord(name);
    const edges = this.graph.incoming(id).filter((edge) => isWanted(edge) && !isTestPath(edge.path));
    const unspelled = edges.filter((edge) => !word.test(this.text.lineAt(edge) ?? name));
    return unspelled.length > 0 ? [`${inlineCode(name)} ${verb} at ${this.places(unspelled)}.`] : [];
  }

  private places(edges: readonly Edge[]): string {
    const shown = edges
      .slice(0, MAX_PLACES)
      .map((it) => this.place(it) + (it.certainty === 'inferred' ? ' (inferred)' : ''));
    const rest = edges.length - shown.length;
    return shown.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
  }

  private place({ repo, path, line }: Location): string {
    return inlineCode(`${this.text.project.repositories.length > 1 ? `${repo}:` : ''}${path}:${line}`);
  }
}
