import type { CallFact } from '../../model/code-facts';
import { type Call, is, type Value } from '../api';

export function hasAttribute({ args: [attributes] }: CallFact, name: string): boolean {
  return (
    typeof attributes === 'object' &&
    attributes?.kind === 'object' &&
    attributes.properties.some(([key]) => key === name)
  );
}

/** Undefined where the element is written without it. */
export function attribute(element: Call, name: string): Value | undefined {
  const attributes = element.at(0);
  return hasAttribute(element.facts, name) && is(attributes, 'object') ? attributes.get(name) : undefined;
}

/** `form` for a plain tag, `Form` for a component. */
export function tagOf(element: Call): string {
  return typeof element.facts.callee === 'string' ? element.facts.callee : (element.name ?? '');
}
