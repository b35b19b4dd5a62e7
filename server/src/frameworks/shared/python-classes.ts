import { type ClassValue, type Evaluator, externalBases, type InstanceValue } from '../api';
import { writtenName } from './routing/handlers';

export function isDataclass(value: ClassValue): boolean {
  return value.facts.decorators.some((it) => writtenName(value, it)?.endsWith('dataclass'));
}

/** Pydantic's settings, whose fields are read from the environment. */
export function isSettings(evaluator: Evaluator, value: ClassValue | InstanceValue): boolean {
  return externalBases(evaluator, value).some(({ parent }) => parent?.name === 'BaseSettings');
}
