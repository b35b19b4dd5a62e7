import { posix } from 'node:path';
import { isComponentFile, semanticsOf } from '../../languages/file-kinds';
import type { Edge, SymbolNode, UnresolvedCall } from '../../model/graph';
import { keyOf, type NodeId, splitSymbolId } from '../../model/ids';
import { addToList, remembered } from '../../model/list-map';
import { isMemberOfType } from '../../model/owner-symbol';
import { stemsOf, wordsOf } from '../../text/words';
import type { CodeGraph } from './code-graph';

/** The words by which a class or its file differs from the variable that holds it. */
const ROLE_WORDS = new Set(stemsOf('model entity repository service controller manager dao store base index'));
/** Names of several words that the runtimes and common libraries use too. */
const COMMON_NAME =
  /^(to_?(json|string|dict|object|array|list)$|is_valid$|get_(queryset|object|context_data|absolute_url)$|(add|remove)\w*Listener$|[gs]et(Item|Value|State|Header|Attribute|Time)$|(find|create|update|delete|insert)_?(one|many|all|first|unique|by_?id|by_?pk)$|get_?all$)/i;

/**
 * Guesses at the targets of calls that no type or value explains. A guess needs a name that only one method has, or a
 * receiver that is named like the method's class or file. It is made when asked, and is always labelled as inferred.
 */
export class Namesakes {
  private readonly byName = new Map<string, SymbolNode[]>();
  private readonly subjects = new Map<string, string>();
  private readonly edgesByName = new Map<string, Edge[]>();
  private readonly callsInFile = new Map<string, Map<NodeId, UnresolvedCall[]>>();

  constructor(private readonly graph: CodeGraph) {}

  edgesFrom(id: NodeId): Edge[] {
    return this.unresolvedIn(id).flatMap((call) => this.edgeOf(call) ?? []);
  }

  edgesTo(id: NodeId): Edge[] {
    const symbol = this.graph.index.symbol(id);
    if (!symbol || !isCallable(symbol)) return [];
    const guessed = remembered(this.edgesByName, symbol.name, (name) =>
      this.graph.index.unresolvedCalls(name).flatMap((call) => this.edgeOf(call) ?? []),
    );
    return guessed.filter(({ to }) => to === id);
  }

  unresolvedIn(id: NodeId): UnresolvedCall[] {
    const key = splitSymbolId(id)?.key;
    if (key === undefined) return [];
    const byCaller = remembered(this.callsInFile, key, () => {
      const calls = new Map<NodeId, UnresolvedCall[]>();
      for (const call of this.graph.index.unresolvedIn(key)) addToList(calls, call.from, call);
      return calls;
    });
    return byCaller.get(id) ?? [];
  }

  /** The functions and methods that have the call's name, and that its file could reach. */
  candidatesFor(call: UnresolvedCall): SymbolNode[] {
    return this.reachableFrom(call).filter(({ id }) => id !== call.from);
  }

  /** `session` and `sessionService` are named like the class `SessionService`, and like the file `Session.js`. */
  isNamedLikeHolder(receiver: string, { parent, path }: SymbolNode): boolean {
    const subjectOf = (name: string): string => remembered(this.subjects, name, withoutRoleWords);
    const holders = [parent?.split('.').at(-1) ?? '', posix.parse(path).name];
    return subjectOf(receiver) !== '' && holders.some((holder) => subjectOf(holder) === subjectOf(receiver));
  }

  targetOf(call: UnresolvedCall): SymbolNode | undefined {
    const { name, receiver } = call;
    // A component's client often has the method names of the server behind it.
    if (receiver === undefined || receiver === 'super' || isComponentFile(call.path)) return undefined;
    const candidates = this.candidatesFor(call).filter(({ id }) => !this.graph.isHandler(id));
    const isTelling = isTellingName(name);
    // `config.get()` may be a dictionary's, while `orderRepository.get()` is not.
    const isTellingReceiver = wordsOf(receiver).length > 1 || /^_?[A-Z]/.test(receiver) || !isBuiltInMethod(name);
    const [alike, ...otherAlike] = candidates.filter((it) => this.isNamedLikeHolder(receiver, it));
    if (alike && otherAlike.length === 0 && (isTelling || (isTellingReceiver && !call.isOnLibraryValue))) return alike;
    const [only, ...others] = candidates;
    if (only?.kind !== 'method' || others.length > 0 || !isTelling || call.isOnLibraryValue) return undefined;
    return this.extendsUnknownMethod(only) ? undefined : only;
  }

  /** A library then has the name too. */
  private extendsUnknownMethod({ id, name }: SymbolNode): boolean {
    return this.unresolvedIn(id).some((call) => call.receiver === 'super' && call.name === name);
  }

  private edgeOf(call: UnresolvedCall): Edge | undefined {
    const { from, repo, path, line } = call;
    const target = this.targetOf(call);
    return target && { kind: 'calls', from, to: target.id, repo, path, line, certainty: 'inferred' };
  }

  private reachableFrom({ name, repo, path }: UnresolvedCall): SymbolNode[] {
    const language = semanticsOf(path);
    const isAlike = (it: SymbolNode): boolean =>
      it.name === name && it.repo === repo && semanticsOf(it.path) === language;
    return remembered(this.byName, `${repo} ${language?.name} ${name}`, () =>
      this.graph.index.symbolsNamed(name).filter((it) => isAlike(it) && this.canBeCalledFromOutside(it)),
    );
  }

  private canBeCalledFromOutside(symbol: SymbolNode): boolean {
    const { index } = this.graph;
    if (!isCallable(symbol) || index.file(keyOf(symbol))?.role === 'test') return false;
    return !isMemberOfType(index, symbol);
  }
}

export function isTellingName(name: string): boolean {
  return wordsOf(name).length > 1 && !COMMON_NAME.test(name);
}

function isCallable({ kind }: SymbolNode): boolean {
  return kind === 'function' || kind === 'method';
}

function withoutRoleWords(name: string): string {
  return stemsOf(name)
    .filter((stem) => !ROLE_WORDS.has(stem))
    .join(' ');
}

/** Nearly every call of such a name is on a list, a text or a map, or is the language's own. */
export function isBuiltInMethod(name: string): boolean {
  return (
    [Array, String, Map, Set, Promise].some(({ prototype }) => name in prototype) ||
    /^(append|items|json|send|setdefault|__\w+__)$/.test(name)
  );
}
