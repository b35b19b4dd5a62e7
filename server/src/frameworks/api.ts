/** The one door from the frameworks to the evaluator and the linker. */
export type { CodeFile } from '../graph/code-file';
export type { CodeSource } from '../graph/codebase';
export { attachedBy } from '../graph/evaluator/attached';
export { boundBy, callBack, environmentResult } from '../graph/evaluator/built-ins';
export type { Call } from '../graph/evaluator/call';
export {
  classMember,
  declaredMember,
  externalBases,
  instanceOf,
  type Layer,
  layersOf,
  memberValue,
} from '../graph/evaluator/classes';
export { isUnsetVariable, truthOf } from '../graph/evaluator/conditions';
export type { Evaluator } from '../graph/evaluator/evaluator';
export { argumentList, Frame } from '../graph/evaluator/frame';
export { enter, invoke, returnTypeOf } from '../graph/evaluator/invoke';
export type { LibraryKnowledge } from '../graph/evaluator/library-knowledge';
export { isEnvironment, itemOf, keysOf } from '../graph/evaluator/members';
export { exportNames, findExport, moduleNamed } from '../graph/evaluator/modules';
export { decoratedWith, enclosingCall } from '../graph/evaluator/parameters';
export { codeFileAt, pathsUnder } from '../graph/evaluator/project-files';
export { instanceFrom, loadedModule, moduleAtPath } from '../graph/evaluator/runtime-functions';
export { REPOSITORY_ROOT } from '../graph/evaluator/scoped-names';
export { fillHoles, HOLE, holeFor, joinTexts, plainText, textsOf } from '../graph/evaluator/text';
export {
  arrayOf,
  choice,
  type ClassValue,
  externalMember,
  externalRoot,
  externalStep,
  type ExternalValue,
  type FunctionValue,
  type InstanceValue,
  is,
  isFunctionAt,
  isProbe,
  itemsOf,
  known,
  objectOf,
  type ObjectValue,
  optionsOf,
  PROBE,
  stepsOf,
  UNKNOWN,
  type Value,
  withMembers,
} from '../graph/evaluator/values';
export { declarationOf, definitionOf, symbolOf } from '../graph/linker/declarations';
export type { Finding } from '../graph/linker/file-links';
export type { Observer } from '../graph/linker/observer';
export { type Site, Tracer } from '../graph/linker/tracer';
export { type Match, RouteMatcher, routeShape, serves } from '../graph/route-matching';
