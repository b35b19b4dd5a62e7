import type { Expr } from '../../model/code-facts';
import { mayBeDeclared } from './accessors';
import { ts } from './compiler';
import { noteVariable } from './environment';
import { nameOf, textOf } from './syntax';
import type { Walk } from './walk';

/** The variables that a name or a destructuring pattern declares. */
export function declaredNames(name: ts.BindingName): ts.Identifier[] {
  if (ts.isIdentifier(name)) return [name];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? declaredNames(element.name) : []));
}

/** Declares the pattern's variables, each as its part of `value`. */
export function bindPattern(walk: Walk, pattern: ts.BindingName, value: Expr): void {
  if (ts.isIdentifier(pattern)) {
    walk.names.define(textOf(pattern), value);
    return;
  }
  const isObject = ts.isObjectBindingPattern(pattern);
  pattern.elements.forEach((element, position) => {
    if (!ts.isBindingElement(element)) return;
    const name = isObject ? nameOf(element.propertyName ?? element.name) : String(position);
    const member = name === undefined ? null : ({ kind: 'member', object: value, name } as const);
    let part: Expr = member;
    if (isObject && !element.dotDotDotToken) {
      noteVariable(walk, value, name, element.name);
      walk.noteMention(member, element.name);
      if (member && mayBeDeclared(walk, member)) walk.noteRead(member, element.name);
    }
    if (element.dotDotDotToken) part = isObject ? value : { kind: 'list', item: { kind: 'item', of: value } };
    if (element.propertyName && ts.isComputedPropertyName(element.propertyName)) {
      part = { kind: 'index', object: value, key: walk.expression(element.propertyName.expression) };
    }
    if (element.initializer) {
      const fallback = walk.passedValue(element.initializer, { target: name });
      part = { kind: 'binary', operator: '??', left: part, right: fallback };
    }
    bindPattern(walk, element.name, part);
  });
}
