import type { Call } from '../../graph/evaluator/call';
import { externalBases, instanceOf, layersOf } from '../../graph/evaluator/classes';
import { known } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { NodeId } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** Python refuses to make an object of a class that leaves an abstract method of its base. */
export function unimplementedMethods({ before, after, changedPythonClasses }: Change): LostUse[] {
  return changedPythonClasses.flatMap((id) => {
    const [left] = abstractIn(after, id);
    if (left === undefined || abstractIn(before, id).length > 0) return [];
    const name = after.index.symbol(id)?.name;
    // A parameter that is declared as `type[Base]` stands for its heirs.
    const makesIt = (call: Call): boolean =>
      call.file.lastNameOf(call.facts.callee) === name && symbolOf(known(call.callee)) === id;
    const makings = after.index
      .edgesTo(id)
      // A test may show that it cannot be made.
      .filter((edge) => !after.isTest(edge))
      .filter((edge) => edge.kind === 'calls' && after.callsAt(edge).some(makesIt));
    return makings.map((at) => ({
      subject: `${name}.${left}`,
      problem: `${name} does not implement the abstract method ${left}, but is still instantiated.`,
      remedy: 'Implement it, or make it no longer abstract.',
      at,
    }));
  });
}

/** Empty where a library's base might implement them, or where nothing enforces them. */
function abstractIn(state: Inspector, id: NodeId): string[] {
  const { evaluator, value } = state.classOf(id) ?? {};
  const bases = evaluator && value ? externalBases(evaluator, value).map(({ parent }) => parent?.name) : [];
  if (!evaluator || !value || !bases.includes('ABC') || bases.some((it) => it !== 'ABC' && it !== 'Generic')) return [];
  const layers = Array.from(layersOf(evaluator, instanceOf(value)), (layer) => layer.class);
  // A metaclass of the project's own may add them.
  if (layers.some(({ facts }) => facts.keywords?.some(([key]) => key === 'metaclass'))) return [];
  const members = layers.flatMap((layer) => {
    // The decorator means nothing in a base that does not itself descend from ABC.
    const isEnforced = externalBases(evaluator, layer).some(({ parent }) => parent?.name === 'ABC');
    return layer.facts.members.map(({ name, decorators = [] }) => ({
      name,
      isAbstract: isEnforced && decorators.some((it) => layer.file.lastNameOf(it) === 'abstractmethod'),
    }));
  });
  return members.flatMap(({ name }) => (members.every((it) => it.name !== name || it.isAbstract) ? name : []));
}
