import type { Edge } from '../../model/graph';
import { type NodeId, surfaceId } from '../../model/ids';
import type { Entry } from '../../model/surface';
import { compareLocations, compareText } from '../../text/order';
import type { Site, Tracer } from '../api';
import { type AssemblyInput, findingsOf } from './assembly-input';

/** A read of an environment variable. */
interface VariableFinding {
  kind: 'variable';
  name: string;
  at: Site;
  isGuess?: boolean;
}

export function addVariable(tracer: Tracer, name: string, at: Site, isGuess?: boolean): void {
  tracer.emit<VariableFinding>({ kind: 'variable', name, at, isGuess });
}

/** Each variable lies where it is first read. */
export function assembleVariables(input: AssemblyInput): { variables: Entry[]; edges: Edge[] } {
  const variables = new Map<NodeId, Entry>();
  const edges = new Map<string, Edge>();
  const reads = findingsOf<VariableFinding>(input, 'variable');
  for (const { name, at, isGuess } of reads.sort(
    (a, b) => Number(a.isGuess === true) - Number(b.isGuess === true) || compareLocations(a.at, b.at),
  )) {
    const { repo, path, line } = at;
    const id = surfaceId('env', repo, name);
    const certainty = isGuess ? 'inferred' : 'static';
    if (!variables.has(id))
      variables.set(id, { id, kind: 'env', name, repo, path, line, framework: 'environment', guards: [], certainty });
    const key = `${path}:${line} ${id}`;
    if (!edges.has(key)) edges.set(key, { kind: 'consults', ...at, to: id, certainty });
  }
  return { variables: [...variables.values()].sort((a, b) => compareText(a.id, b.id)), edges: [...edges.values()] };
}
