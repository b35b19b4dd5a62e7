import type { CodeGraph } from '../graph/questions/code-graph';
import { accessOf, flowOf, leavesEntry } from '../model/edge-kinds';
import type { Edge } from '../model/graph';
import type { NodeId } from '../model/ids';

/**
 * Generic code does not know its table or its job, and the use is counted at the call that names it. Gives a test of whether
 * that is so for every way into a symbol, among the callers that `counts` picks.
 */
export function settledByCallers(graph: CodeGraph, counts: (caller: NodeId) => boolean): (id: NodeId) => boolean {
  const answers = new Map<NodeId, boolean>();
  const settles = ({ from, line }: Edge): boolean =>
    graph.outgoing(from).some((edge) => (accessOf(edge) || edge.kind === 'sends') && edge.line === line);
  const isSettled = (id: NodeId): boolean => {
    let answer = answers.get(id);
    if (answer === undefined) {
      // What a cycle of calls sees.
      answers.set(id, false);
      const ways = graph
        .incoming(id)
        .filter((edge) => (flowOf(edge) === 'runs' || leavesEntry(edge)) && counts(edge.from));
      answer = ways.length > 0 && ways.every((edge) => settles(edge) || isSettled(edge.from));
      answers.set(id, answer);
    }
    return answer;
  };
  return isSettled;
}
