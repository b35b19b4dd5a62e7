import type { SymbolNode } from '../../model/graph';
import { keyOf, type NodeId, symbolId } from '../../model/ids';
import { remembered } from '../../model/list-map';
import type { ProjectIndex } from '../../model/project-index';

const PROTOCOL = /^class \w+(\[.*\])?\(.*\bProtocol\b/;
const PARAMETER = /[(,]\s*\**([a-z_]\w*)(?=\s*[:,=)])/g;

/** The classes that have the methods of a Python protocol, which none of them has to name. */
export function conformingTo(index: ProjectIndex, id: NodeId): NodeId[] {
  const protocol = index.symbol(id);
  if (!protocol || !PROTOCOL.test(protocol.signature)) return [];
  const candidates = methodsOf(index, protocol)
    .slice(0, 1)
    .flatMap(({ name }) => holdersOf(index, name));
  return candidates.filter((it) => conforms(index, it, protocol)).map((it) => it.id);
}

/** `byMethod` keeps the protocols that have a method of a name, since many classes ask for the same. */
export function protocolsOf(index: ProjectIndex, id: NodeId, byMethod: Map<string, SymbolNode[]>): NodeId[] {
  const type = index.symbol(id);
  if (type?.kind !== 'class' || !type.path.endsWith('.py')) return [];
  const protocolsWith = (name: string): SymbolNode[] =>
    holdersOf(index, name).filter(({ signature }) => PROTOCOL.test(signature));
  const protocols = methodsOf(index, type).flatMap(({ name }) => remembered(byMethod, name, protocolsWith));
  return [...new Map(protocols.map((it) => [it.id, it])).values()]
    .filter((it) => conforms(index, type, it))
    .map((it) => it.id);
}

function methodsOf(index: ProjectIndex, type: SymbolNode): SymbolNode[] {
  const isOwn = ({ kind, parent, name }: SymbolNode): boolean =>
    kind === 'method' && parent === type.qualifiedName && !name.startsWith('_');
  return index.symbolsIn(keyOf(type)).filter(isOwn);
}

/** The classes with a method of this name. */
function holdersOf(index: ProjectIndex, name: string): SymbolNode[] {
  const namesakes = index.symbolsNamed(name);
  const ids = namesakes.flatMap((it) => (it.parent === undefined ? [] : symbolId(keyOf(it), it.parent)));
  return [...new Set(ids)].flatMap((id) => index.symbol(id) ?? []);
}

function conforms(index: ProjectIndex, type: SymbolNode, protocol: SymbolNode): boolean {
  if (type.repo !== protocol.repo || !type.path.endsWith('.py') || PROTOCOL.test(type.signature)) return false;
  const required = methodsOf(index, protocol);
  return required.every((method) => {
    const own = index.symbol(`${type.id}.${method.name}`);
    // Many classes share one name, such as `run`, by chance.
    return own !== undefined && (required.length > 1 || parametersOf(own) === parametersOf(method));
  });
}

function parametersOf({ signature }: SymbolNode): string {
  const withoutGenerics = signature.replaceAll(/\[[^\]]*\]+/g, '');
  return [...withoutGenerics.matchAll(PARAMETER)].map(([, name]) => name).join();
}
