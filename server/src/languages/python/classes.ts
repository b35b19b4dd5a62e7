import type { ClassFact, Expr, MemberFact, Property } from '../../model/code-facts';
import { keywordOf } from './calls';
import { decoratorsOf } from './decorators';
import { Names } from './names';
import { child, childrenIn, parts, type Syntax } from '../tree-sitter/syntax';
import { typeExpr } from './types';
import type { Walk } from './walk';

/** Adds a member to the class whose body this is; a later one of the same name replaces the earlier. */
export function addField(walk: Walk, member: MemberFact): MemberFact {
  const members = walk.currentClass?.members ?? [];
  const earlier = members.findIndex(({ name }) => name === member.name);
  members[earlier < 0 ? members.length : earlier] = member;
  return member;
}

function isEmpty(value: Expr | undefined): boolean {
  return value === undefined || (typeof value === 'object' && value?.kind === 'constant' && value.value === null);
}

/** `self.name = value` in the method whose scope is `method`. */
export function assignAttribute(walk: Walk, method: number, assigned: MemberFact): void {
  const { self } = walk.scopeAt(method);
  const facts = self && 'class' in self ? walk.code.classes[self.class] : undefined;
  if (!facts) return;
  const member = facts.members.find(({ name }) => name === assigned.name);
  if (!member) facts.members.push(assigned);
  if (member?.kind !== 'field') return;
  member.type ??= assigned.type;
  if (isEmpty(assigned.value) || assigned.value === null) return;
  if (isEmpty(member.value)) member.value = assigned.value;
  // A class-level value such as an ORM's field keeps its meaning, whatever instances store under its name.
  else if (member.symbol === undefined)
    member.value = { kind: 'choice', options: [member.value ?? null, assigned.value ?? null] };
}

/** The names in `class Box[T]` and in `class Box(Generic[T])`. */
function typeParameters(walk: Walk, node: Syntax): { name: string; bound?: Syntax }[] {
  const generic = parts(child(node, 'superclasses')).find((base) => /^(typing\.)?Generic\[/.test(walk.textOf(base)));
  const declared = generic ? childrenIn(generic, 'subscript') : parts(child(node, 'type_parameters'));
  return declared.map((it) => ({ name: walk.textOf(parts(it)[0] ?? it), bound: parts(it)[1] }));
}

function readBases(walk: Walk, node: Syntax, facts: ClassFact): void {
  const keywords: Property[] = [];
  for (const base of parts(child(node, 'superclasses'))) {
    const keyword = keywordOf(walk, base);
    if (keyword) keywords.push(keyword);
    else facts.extends.push(baseOf(walk, base));
  }
  if (keywords.length > 0) facts.keywords = keywords;
}

/** As a type, `list[Pot]` stands for its items, which a class that extends it does not inherit from. */
function baseOf(walk: Walk, base: Syntax): Expr {
  if (base.type !== 'subscript') return { kind: 'instance', of: walk.expression(base) };
  const type = typeExpr(walk, base);
  const isCollection = typeof type === 'object' && type?.kind === 'list';
  return isCollection ? { kind: 'instance', of: walk.expression(child(base, 'value') ?? base) } : type;
}

export function classDefinition(walk: Walk, node: Syntax, whole: Syntax): void {
  const nameNode = child(node, 'name');
  if (!nameNode) return;
  const name = walk.textOf(nameNode);
  const { names, scope, owner } = walk.place;
  const symbol = walk.symbols.add({ kind: 'class', nameNode, node, whole }, owner);
  const line = walk.lineOf(nameNode);
  const facts: ClassFact = { name, symbol, line, scope, extends: [], implements: [], decorators: [], members: [] };
  const index = walk.code.classes.push(facts) - 1;
  const parameters = typeParameters(walk, node);
  walk.at({ owner: symbol, names: parameters.length > 0 ? new Names(names) : names }, () => {
    parameters.forEach((parameter, position) => {
      const constraint = typeExpr(walk, parameter.bound);
      walk.bind(parameter.name, { kind: 'generic', class: index, index: position, constraint });
    });
    facts.decorators = decoratorsOf(walk, whole) ?? [];
    readBases(walk, node, facts);
    facts.construct = walk.addScope(node, { self: { class: index } });
    walk.at({ names: new Names(walk.place.names, true), classIndex: index }, () => walk.block(child(node, 'body')));
  });
  const value: Expr = { kind: 'class', index };
  walk.bind(name, value, { symbol });
  if (names.isClassBody) addField(walk, { name, line, kind: 'field', value, symbol });
}
