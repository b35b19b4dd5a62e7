import type { CodeGraph } from '../graph/questions/code-graph';
import { isBuiltInMethod } from '../graph/questions/namesakes';
import { semanticsOf } from '../languages/file-kinds';
import { accessOf } from '../model/edge-kinds';
import type { Edge, SymbolNode, UnresolvedCall } from '../model/graph';
import { keyOf, type NodeId } from '../model/ids';
import { remembered } from '../model/list-map';
import { stemsOf, wordsOf } from '../text/words';
import type { BlindSpot } from './blind-spot';
import { unresolvedSpot } from './gap-spots';
import type { Reach } from './reach';

/** What an ORM's or a driver's methods are called. */
const QUERY_METHOD =
  /^(save|insert\w*|upsert|persist|destroy|commit|execute|(bulk_?|find\w*And)(create|update|delete)|(create|update|delete)(One|Many)?|find(One|Many|All|First|Unique|ById|ByPk))$/i;
/** Of those, the ones that files, dictionaries and the clients of other services have too. */
const EVERYDAY_METHOD = /^(save|insert|destroy|execute|create|update|delete)$/;
/** What runs a statement that was prepared earlier. */
const STATEMENT_METHOD = /^(run|all|get|exec)$/;
/** The last word of what holds rows, is one, or gives access to them. */
const STORAGE_WORD =
  /^(repo\w*|models?|db|database|session|query|queryset|qs|objects|manager|table|collection|store|storage|service|dao|crud|tx|trx|conn\w*|cursor|pool|instance|obj\w*|row|record|entity|doc|document|form|serializer|this|super)$/;

/** The calls with no known target that are named like a query, or like code of ours that would add to the trace. */
export function openCallSpots(graph: CodeGraph, reach: Reach, isSettled: (caller: NodeId) => boolean): BlindSpot[] {
  const { namesakes } = graph;
  const tables = graph.index.surface().nodes.table;
  const tableStems = new Set(tables.flatMap(({ name }) => stemsOf(name).slice(-1)));
  const isOnStorage = ({ receiver = '' }: UnresolvedCall): boolean => STORAGE_WORD.test(wordsOf(receiver).at(-1) ?? '');
  const isOnRow = ({ receiver = '' }: UnresolvedCall): boolean => tableStems.has(stemsOf(receiver).at(-1) ?? '');
  const mayBeQuery = (call: UnresolvedCall): boolean => {
    if (tables.length === 0 || !QUERY_METHOD.test(call.name)) return false;
    if (reach.isSuspect || !EVERYDAY_METHOD.test(call.name) || !call.receiver || isOnStorage(call)) return true;
    // In Python a row is changed by keywords alone, and what is given more is mostly a file or a dictionary.
    if (semanticsOf(call.path)?.hasDictionaries) return !call.hasArguments;
    return isOnRow(call) || (call.name === 'save' && !call.hasArguments);
  };
  const mayMean = (call: UnresolvedCall, symbol: SymbolNode): boolean => {
    const isLikelyReceiver =
      isOnStorage(call) || isOnRow(call) || namesakes.isNamedLikeHolder(call.receiver ?? '', symbol);
    if (reach.isSuspect || isLikelyReceiver) return true;
    const knowsHome = graph.index.importsOf(keyOf(call)).some(([key]) => key === keyOf(symbol));
    return !call.isOnLibraryValue && (knowsHome || wordsOf(call.name).length > 1);
  };
  const querying = new Map<NodeId, boolean>();
  const mayQueryUnseen = (id: NodeId): boolean =>
    remembered(querying, id, () => reach.codeBelow(id).some((it) => namesakes.unresolvedIn(it).some(mayBeQuery)));
  const mayAdd = (call: UnresolvedCall, { id }: SymbolNode): boolean =>
    reach.wouldGrowBy(id) || (reach.isSuspect && namesakes.targetOf(call)?.id === id && mayQueryUnseen(id));
  const mayBeOurs = (call: UnresolvedCall): boolean =>
    !isBuiltInMethod(call.name) &&
    namesakes.candidatesFor(call).some((it) => !graph.isHandler(it.id) && mayMean(call, it) && mayAdd(call, it));
  return [...reach.below]
    .flatMap((id) => namesakes.unresolvedIn(id))
    .filter((call) => reach.isSuspect || !namesakes.targetOf(call))
    .filter((call) => !isExplained(graph, call) && (mayBeQuery(call) || mayBeOurs(call)))
    .filter(({ name, from }) => !(QUERY_METHOD.test(name) || STATEMENT_METHOD.test(name)) || !isSettled(from))
    .map(unresolvedSpot);
}

/** A framework has read the call as a query. */
function isExplained(graph: CodeGraph, { name, from, line, receiver }: UnresolvedCall): boolean {
  const explains = (edge: Edge): boolean => {
    if (name === 'commit') return accessOf(edge) === 'write';
    if (name === 'execute') return accessOf(edge) !== undefined;
    // In a chain, the table is named on the line above.
    const isChained = (receiver === '' || receiver === 'from') && edge.line === line - 1 && accessOf(edge) === 'write';
    if (edge.line !== line) return isChained;
    // The query that gives the row may stand on the line that saves it.
    return /^(save|delete)$/.test(name) ? accessOf(edge) === 'write' : accessOf(edge) !== undefined;
  };
  return graph.outgoing(from).some(explains);
}
