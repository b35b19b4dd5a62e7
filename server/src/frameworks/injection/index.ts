import { instanceFrom, is, type Value } from '../api';
import type { Framework } from '../framework';
import { awilix } from './awilix';
import { contextObjects } from './context-objects';
import { handedObjects } from './handed-objects';

/** Containers that hand out an instance of the class that they are asked for. */
const CONTAINERS = /^(@angular\/core|@nestjs\/\w+|tsyringe|typedi|inversify|injection-js)$/;
const NAMES_CONTAINER = /(container|injector|services|locator)$/i;

const containers: Framework = {
  name: 'dependency injection',
  language: 'javascript',
  libraryResult(call, callee) {
    if (!/^(inject|get|resolve)$/.test(callee.name ?? '')) return undefined;
    const isKnownContainer = CONTAINERS.test(callee.package);
    if (!isKnownContainer && !NAMES_CONTAINER.test(call.receiverName ?? '')) return undefined;
    // `container.get<Orders>(TOKEN)`
    const [declared] = call.typeArgs;
    if (is(declared, 'instance') || is(declared, 'object')) return declared;
    return isKnownContainer ? instanceFrom(call.at(0)) : undefined;
  },
};

/** A provider of `dependency_injector` is called for its object. */
const providers: Framework = {
  name: 'dependency injector',
  language: 'python',
  packages: [/^dependency[-_]injector$/],
  libraryResult: (_, provider) => providedBy(provider),
  parameterValue({ evaluator, frame }, index) {
    const { type, default: given } = frame.file.scope(frame.scope).parameters[index] ?? {};
    // FastAPI's `Depends` may stand around `Provide[Container.orders]`.
    const isWrapped = typeof given === 'object' && given?.kind === 'call';
    const marker = isWrapped ? frame.file.code.calls[given.index]?.args[0] : given;
    if (type !== undefined || typeof marker !== 'object' || marker?.kind !== 'index') return undefined;
    return frame.file.lastNameOf(marker.object) === 'Provide'
      ? providedBy(evaluator.evaluate(marker.key, frame))
      : undefined;
  },
};

function providedBy(provider: Value): Value | undefined {
  const made = is(provider, 'external') && provider.package === 'dependency_injector' ? provider.call : undefined;
  return /(Factory|Singleton)$/.test(made?.name ?? '') ? instanceFrom(made?.at(0)) : undefined;
}

export const injection: Framework[] = [containers, providers, awilix, handedObjects, contextObjects];
