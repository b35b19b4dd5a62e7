import type { NodeId } from '../../model/ids';
import { is, known, symbolOf, type Tracer } from '../api';
import { decoratorCallsOf } from '../shared/functions';
import type { NestModule } from './findings';

/** What a constructor asks Nest for: a class, or the repository of an entity. */
export interface Dependency {
  token: NodeId;
  isRepository: boolean;
}

export function dependenciesOf(tracer: Tracer, id: NodeId): Dependency[] {
  const { file, evaluator } = tracer;
  const construct = file.code.classes.find(({ symbol }) => file.idOf(symbol) === id)?.construct;
  const frame = evaluator.moduleFrame(file);
  return (construct === undefined ? [] : file.scope(construct).parameters).flatMap(({ type, decorators = [] }) => {
    const entity = decoratorCallsOf(tracer, decorators, frame)
      .find(({ name }) => name === 'InjectRepository')
      ?.at(0);
    // Any other decorator names a token, or makes the parameter optional.
    const declared = decorators.length === 0 ? known(evaluator.evaluate(type ?? null, frame)) : undefined;
    const token = symbolOf(is(declared, 'instance') ? declared.class : entity);
    return token === undefined ? [] : { token, isRepository: entity !== undefined };
  });
}

/** Whether a module's classes can be given a dependency, by what the modules list. */
export function canInject(
  modules: readonly NestModule[],
  module: NestModule,
  { token, isRepository }: Dependency,
): boolean {
  const reached = new Set([...module.imports, ...modules.flatMap(({ id, isGlobal }) => (isGlobal ? id : []))]);
  const offering: NestModule[] = [];
  for (const id of reached) {
    const imported = modules.find((it) => it.id === id);
    if (imported) offering.push(imported);
    for (const exported of imported?.exports ?? []) reached.add(exported);
  }
  if (isRepository) return [module, ...offering].some(({ entities }) => entities.includes(token));
  return module.providers.includes(token) || offering.some(({ exports }) => exports.includes(token));
}
