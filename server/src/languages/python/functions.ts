import type { Expr, ParameterFact } from '../../model/code-facts';
import { addField } from './classes';
import { decoratorsOf, hasDecorator } from './decorators';
import { Names } from './names';
import { child, parts, type Syntax } from '../tree-sitter/syntax';
import { typeExpr } from './types';
import type { Walk } from './walk';

function readParameter(walk: Walk, node: Syntax): ParameterFact {
  const head = child(node, 'name') ?? (node.type === 'typed_parameter' ? node.children[0] : node);
  const name = walk.textOf(head).replace(/^\*+\s*/, '');
  const value = child(node, 'value');
  const rest =
    head?.type === 'list_splat_pattern'
      ? 'positional'
      : head?.type === 'dictionary_splat_pattern'
        ? 'keywords'
        : undefined;
  const parameter: ParameterFact = { name, default: value && walk.passedValue(value, name), rest };
  const annotation = child(node, 'type');
  if (annotation) {
    walk.later(() => {
      // That of `*args` is a use of its names, but the type of each item.
      const type = typeExpr(walk, annotation);
      if (!rest) parameter.type = type;
    });
  }
  return parameter;
}

/** Fills in `scope`. Defaults and annotations belong to the code around the function. */
function walkFunction(walk: Walk, node: Syntax, scope: number, takesSelf: boolean): void {
  const facts = walk.scopeAt(scope);
  const written = parts(child(node, 'parameters'));
  const star = written.findIndex(({ type }) => type === 'keyword_separator');
  const parameters = written.flatMap((parameter, at): ParameterFact[] => {
    if (parameter.type.endsWith('_separator')) return [];
    const read = readParameter(walk, parameter);
    if (star >= 0 && at > star) read.isKeywordOnly = true;
    return [read];
  });
  const self = takesSelf && !parameters[0]?.rest ? parameters.shift() : undefined;
  facts.parameters = parameters;
  const body = child(node, 'body');
  walk.later(() => {
    const returnType = child(node, 'return_type');
    // `Self` is the class that the method is called on, which may be a subclass.
    const givesSelf = self && /^["']?(typing(_extensions)?\.)?Self["']?$/.test(walk.textOf(returnType));
    if (givesSelf) facts.returnType = { kind: 'instance', of: { kind: 'this', scope } };
    else if (returnType) facts.returnType = typeExpr(walk, returnType);
    walk.at({ names: new Names(walk.place.names), scope, function: scope, owner: facts.owner, conditions: [] }, () => {
      if (self) walk.bind(self.name, { kind: 'this', scope });
      parameters.forEach(({ name }, index) => walk.bind(name, { kind: 'parameter', scope, index }));
      if (node.type === 'lambda') walk.addReturn(walk.expression(body));
      else walk.block(body);
    });
  });
}

export function lambda(walk: Walk, node: Syntax): Expr {
  const scope = walk.addScope(node);
  walkFunction(walk, node, scope, false);
  return { kind: 'function', scope };
}

export function functionDefinition(walk: Walk, node: Syntax, whole: Syntax, overloads: Syntax[]): void {
  const nameNode = child(node, 'name');
  if (!nameNode) return;
  const name = walk.textOf(nameNode);
  const classIndex = walk.place.names.isClassBody ? walk.place.classIndex : undefined;
  const isMethod = classIndex !== undefined;
  const isGetter = isMethod && hasDecorator(walk, whole, /(?:property|\.getter|declared_attr(?:\.\w+)?)$/);
  const isSetter = isMethod && hasDecorator(walk, whole, /\.(?:setter|deleter|expression)$/);
  const isFree = hasDecorator(walk, whole, /^staticmethod$/);
  const isStatic = isFree || hasDecorator(walk, whole, /^classmethod$/) || undefined;
  const kind = isGetter || isSetter ? 'property' : isMethod ? 'method' : 'function';
  const symbol = walk.symbols.add({ kind, nameNode, node, whole, overloads }, walk.place.owner);
  const construct = isMethod && name === '__init__' ? walk.currentClass?.construct : undefined;
  const scope = construct ?? walk.addScope(node);
  const decorators = walk.at({ owner: symbol }, () => {
    const found = decoratorsOf(walk, whole);
    const self = isMethod ? { class: classIndex, static: isStatic } : undefined;
    Object.assign(walk.scopeAt(scope), {
      owner: symbol,
      named: true,
      isAsync: node.children[0]?.type === 'async' || undefined,
      line: walk.lineOf(node),
      decorators: found,
      self,
    });
    walkFunction(walk, node, scope, isMethod && !isFree);
    return found;
  });
  const property = isSetter ? walk.currentClass?.members.find((it) => it.name === name) : undefined;
  if (property && hasDecorator(walk, whole, /\.setter$/)) property.setter = symbol;
  if (isSetter) return;
  const value: Expr = { kind: 'function', scope };
  walk.bind(name, value, { symbol });
  if (!isMethod) return;
  const line = walk.lineOf(nameNode);
  addField(walk, { name, line, kind: isGetter ? 'getter' : 'method', static: isStatic, value, decorators, symbol });
}
