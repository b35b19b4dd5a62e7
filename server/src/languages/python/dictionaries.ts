import type { Expr, Property } from '../../model/code-facts';
import type { Walk } from './walk';

/** Keys that a function puts into a dictionary of its own. A module's are left out: settings are changed under conditions. */
export function addKeys(walk: Walk, dictionary: Expr, properties: readonly Property[]): void {
  if (typeof dictionary !== 'number' || walk.place.names === walk.moduleNames) return;
  const binding = walk.bindingAt(dictionary);
  if (walk.place.names.current.get(binding.name) !== dictionary) return;
  for (const [key, value] of properties) if (typeof key === 'string') (binding.members ??= []).push([key, value]);
}

/** Those of `update`, where its object was written as a dictionary: a query set has that method too. */
export function addUpdatedKeys(walk: Walk, holder: Expr, given: Expr | undefined, keywords: readonly Property[]): void {
  const isDictionary = typeof holder === 'number' && propertiesOf(walk.bindingAt(holder).value) !== undefined;
  if (isDictionary) addKeys(walk, holder, [...(propertiesOf(given) ?? []), ...keywords]);
}

function propertiesOf(value: Expr | undefined): Property[] | undefined {
  return typeof value === 'object' && value?.kind === 'object' ? value.properties : undefined;
}
