import type { ClassFact, Expr, MemberFact, ScopeFact } from '../../model/code-facts';
import { ts } from './compiler';
import { decoratorsOf } from './decorators';
import { functionExpr, walkFunction } from './functions';
import { bodyOf } from './naming';
import { hasModifier, modifiersOf, nameOf, textOf } from './syntax';
import { declareTypeParameters, optionalType, typeExpr, typeName } from './types';
import type { Walk } from './walk';

const Kind = ts.SyntaxKind;

type ClassNode = ts.ClassLikeDeclaration | ts.InterfaceDeclaration;
type MemberNode = ts.ClassElement | ts.TypeElement;

interface ClassNaming {
  name?: string;
  fallbackName?: string;
  /** The declaration that holds a class expression. */
  node?: ts.Node;
  exported?: boolean;
}

/** A class or an interface, with its members as symbols. */
export function classExpr(walk: Walk, node: ClassNode, naming: ClassNaming): Expr {
  const isInterface = node.kind === Kind.InterfaceDeclaration;
  const name = naming.name ?? nameOf(node.name) ?? naming.fallbackName ?? 'class';
  const symbol = walk.declareSymbol({
    name,
    kind: isInterface ? 'interface' : 'class',
    node: naming.node ?? node,
    nameNode: node.name,
    headEnd: node.members.pos - 1,
    exported: naming.exported,
  });
  const line = node.name ? walk.source.endLine(node.name) : walk.source.startLine(node);
  const facts: ClassFact = {
    name,
    symbol,
    line,
    scope: walk.scope,
    isInterface: isInterface || undefined,
    extends: [],
    implements: [],
    decorators: [],
    members: [],
  };
  const index = walk.code.classes.push(facts) - 1;
  const value: Expr = { kind: 'class', index };
  walk.ownedBy(symbol, () =>
    walk.names.inBlock(() => {
      if (ts.isClassExpression(node) && node.name) walk.names.define(textOf(node.name), value);
      declareTypeParameters(walk, node.typeParameters, index);
      facts.decorators = decoratorsOf(walk, node) ?? [];
      for (const { token, types } of node.heritageClauses ?? []) {
        const isValue = token === Kind.ExtendsKeyword && !isInterface;
        facts[token === Kind.ExtendsKeyword ? 'extends' : 'implements'].push(
          ...types.map((it) => base(walk, it, isValue)),
        );
      }
      new Members(walk, index, facts).walkAll(node.members);
    }),
  );
  return value;
}

function base(walk: Walk, node: ts.ExpressionWithTypeArguments, isValue: boolean): Expr {
  const name = node.expression;
  const of =
    !isValue && ts.isIdentifier(name) ? walk.noteUse(typeName(walk, textOf(name)), name) : walk.expression(name);
  return { kind: 'instance', of, args: node.typeArguments?.map((type) => typeExpr(walk, type)) };
}

/** A static method may spell `this` as its class's name. */
export function meansStaticThis(walk: Walk, node: ts.Node): boolean {
  const self = walk.self === undefined ? undefined : walk.scopeAt(walk.self).self;
  if (!self || !('class' in self) || !self.static || !ts.isIdentifier(node)) return false;
  return walk.code.classes[self.class]?.name === textOf(node);
}

/** `this.name = value` inside a class. */
export function assignField(walk: Walk, name: string, value: Expr, line: number): void {
  const self = walk.self === undefined ? undefined : walk.scopeAt(walk.self).self;
  if (!self || !('class' in self) || value === null) return;
  const facts = walk.code.classes[self.class] as ClassFact;
  const member = facts.members.find((it) => it.name === name && it.static === self.static);
  if (!member) facts.members.push({ name, line, kind: 'field', static: self.static, value });
  else if (member.kind !== 'field') return;
  else if (member.value === undefined || walk.scope === facts.construct) member.value = value;
  else member.value = { kind: 'choice', options: [member.value, value] };
}

class Members {
  private staticScope: number | undefined;

  private readonly setters = new Map<string, string>();

  constructor(
    private readonly walk: Walk,
    private readonly index: number,
    private readonly facts: ClassFact,
  ) {}

  walkAll(nodes: readonly MemberNode[]): void {
    const { walk, facts } = this;
    facts.construct = walk.addScope(facts.line, { self: { class: this.index } });
    // Every member is listed before any body is walked, since a body may assign to one that is declared below it.
    const bodies: (() => void)[][] = [[], []];
    let overloads: ts.Node[] = [];
    nodes.forEach((node, position) => {
      const next = nodes[position + 1];
      const isSignature = !(node as ts.MethodDeclaration).body && ts.isFunctionLike(node) && !ts.isAccessor(node);
      if (isSignature && next?.kind === node.kind && nameOf(next.name) === nameOf(node.name)) {
        overloads.push(node);
        return;
      }
      const body = this.declare(node, overloads);
      if (body) bodies[ts.isPropertyDeclaration(node) ? 0 : 1]?.push(body);
      overloads = [];
    });
    for (const member of facts.members)
      if (this.setters.has(member.name)) member.setter = this.setters.get(member.name);
    for (const body of bodies.flat()) body();
  }

  /** Lists the member, and returns the work of walking its body. */
  private declare(node: MemberNode, overloads: ts.Node[]): (() => void) | undefined {
    const { walk } = this;
    if (ts.isConstructorDeclaration(node)) return this.declareConstructor(node, overloads);
    if (ts.isClassStaticBlockDeclaration(node)) {
      const block = { ...node, parameters: [] } as unknown as ts.FunctionDeclaration;
      return () => void functionExpr(walk, block, { self: { class: this.index, static: true } });
    }
    if (!node.name) return undefined;
    const name = nameOf(node.name) ?? walk.source.oneLine(node.name.pos, node.name.end);
    const isField = ts.isPropertyDeclaration(node) || ts.isPropertySignature(node);
    const initializer = ts.isPropertyDeclaration(node) ? node.initializer : undefined;
    const inner = initializer && bodyOf(initializer);
    const isLong = initializer !== undefined && initializer.end - initializer.pos > 80;
    const headEnd = (inner ?? (node as ts.MethodDeclaration)).body?.pos ?? (isLong ? initializer.pos - 1 : node.end);
    const kind = (isField && !inner) || ts.isAccessor(node) ? 'property' : 'method';
    const symbol = walk.declareSymbol({ name, kind, node, nameNode: node.name, headEnd, overloads });
    const member: MemberFact = {
      name,
      line: walk.source.endLine(node.name),
      kind: isField ? 'field' : ts.isGetAccessorDeclaration(node) ? 'getter' : 'method',
      static: hasModifier(node, Kind.StaticKeyword) || undefined,
      symbol,
    };
    if (ts.isSetAccessorDeclaration(node)) this.setters.set(name, symbol);
    else this.facts.members.push(member);

    return () =>
      walk.ownedBy(symbol, () => {
        member.decorators = decoratorsOf(walk, node);
        if (!isField) {
          const self = { class: this.index, static: member.static };
          const facts: Partial<ScopeFact> = { named: true, self, decorators: member.decorators };
          member.value = functionExpr(walk, node as ts.MethodDeclaration, facts);
          return;
        }
        if (node.type && member.decorators) member.typeText = walk.source.oneLine(node.type.pos, node.type.end);
        walk.inFunction(this.initializerScope(member), false, () => {
          member.type = optionalType(walk, node.type);
          const naming = { body: inner, prefix: symbol, target: name };
          if (initializer) member.value = walk.ownedBy(symbol, () => walk.passedValue(initializer, naming));
        });
      });
  }

  private initializerScope(member: MemberFact): number {
    if (!member.static) return this.facts.construct as number;
    const facts = { owner: this.facts.symbol, self: { class: this.index, static: true as const } };
    return (this.staticScope ??= this.walk.addScope(this.facts.line, facts));
  }

  private declareConstructor(node: ts.ConstructorDeclaration, overloads: ts.Node[]): () => void {
    const { walk, facts } = this;
    const scope = facts.construct as number;
    const owner = walk.declareSymbol({ name: 'constructor', kind: 'method', node, headEnd: node.body?.pos, overloads });
    const properties = node.parameters.flatMap((parameter, index): [MemberFact, number][] => {
      const name = nameOf(parameter.name);
      if (name === undefined || modifiersOf(parameter).every(ts.isDecorator)) return [];
      const symbol = walk.declareSymbol({ name, kind: 'property', node: parameter, nameNode: parameter.name });
      const line = walk.source.endLine(parameter.name);
      return [[{ name, line, kind: 'field', value: { kind: 'parameter', scope, index }, symbol }, index]];
    });
    facts.members.push(...properties.map(([member]) => member));
    Object.assign(walk.scopeAt(scope), { owner, named: true, line: walk.source.startLine(node) });
    return () => {
      walkFunction(walk, node, scope);
      for (const [member, index] of properties) member.decorators = walk.scopeAt(scope).parameters[index]?.decorators;
    };
  }
}
