import { type Expr, lastNameIn, type Property } from '../../model/code-facts';
import type { ts } from './compiler';
import { addElement } from './elements';
import { nameOf } from './syntax';
import type { Walk } from './walk';

/** For an assignment to a member of a variable: an element that is told where it leads, or a URL that is given its path. */
export function noteAddress(walk: Walk, holder: number, target: ts.PropertyAccessExpression, value: Expr): void {
  const [member, line] = [nameOf(target.name), walk.source.endLine(target)];
  if (member === 'href' && isMadeBy(walk, holder, 'createElement')) addElement(walk, 'a', [['href', value]], line);
  if (member === 'action' && isMadeBy(walk, holder, 'createElement')) {
    const [, method = null] = walk.bindingAt(holder).members?.find(([name]) => name === 'method') ?? [];
    const attributes: Property[] = [
      ['action', value],
      ['method', method],
    ];
    addElement(walk, 'form', attributes, line);
  }
  if (member === 'pathname' && isMadeBy(walk, holder, 'URL') && walk.names.isOwnVariable(holder)) {
    // A URL reads as its text, and its origin plays no part in matching.
    walk.names.assign(holder, { kind: 'template', parts: [null, value] });
  }
}

function isMadeBy({ code }: Walk, variable: number, maker: string): boolean {
  const written = code.bindings[variable]?.value;
  const value = typeof written === 'object' && written?.kind === 'typed' ? written.value : written;
  const made = typeof value === 'object' && value?.kind === 'call' ? code.calls[value.index] : undefined;
  return made !== undefined && lastNameIn(code, made.callee) === maker;
}
