import { instanceFrom } from '../api';
import type { Framework } from '../framework';
import { contextObjects } from './context-objects';
import { handedObjects } from './handed-objects';

/** Containers that hand out an instance of the class that they are asked for. */
const CONTAINERS = /^(@angular\/core|@nestjs\/\w+|tsyringe|typedi|inversify|injection-js)$/;

const containers: Framework = {
  name: 'dependency injection',
  language: 'javascript',
  libraryResult: (call, callee) =>
    /^(inject|get|resolve)$/.test(callee.name ?? '') && CONTAINERS.test(callee.package)
      ? instanceFrom(call.at(0))
      : undefined,
};

/** A provider of `dependency_injector` is called for its object. */
const providers: Framework = {
  name: 'dependency injector',
  language: 'python',
  packages: [/^dependency[-_]injector$/],
  libraryResult: (_, { package: from, call: made }) =>
    from === 'dependency_injector' && /(Factory|Singleton)$/.test(made?.name ?? '')
      ? instanceFrom(made?.at(0))
      : undefined,
};

export const injection: Framework[] = [containers, providers, handedObjects, contextObjects];
