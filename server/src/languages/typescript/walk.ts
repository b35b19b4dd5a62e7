import {
  type Binding,
  type CodeFacts,
  type Expr,
  type ReferenceFact,
  type ScopeFact,
  USE_SERVER,
} from '../../model/code-facts';
import { MODULE_SYMBOL } from '../../model/ids';
import { emptyCode } from '../empty-code';
import { UseLog } from '../use-log';
import type { ts } from './compiler';
import { Names } from './names';
import type { Naming } from './naming';
import type { SourceText } from './source-text';
import { type Declaration, SymbolTable } from './symbol-table';
import { hasDirective } from './syntax';

export type Exporter = (name: string, value: Expr) => void;

/** The parts of the grammar that every other part recurses into. They are handed in, so that no import forms a cycle. */
export interface Grammar {
  expression(walk: Walk, node: ts.Expression, naming?: Naming): Expr;
  passedValue(walk: Walk, node: ts.Expression, naming?: Naming): Expr;
  statements(walk: Walk, nodes: readonly ts.Statement[], exporter?: Exporter): void;
}

/** The state of the one walk that turns a file into facts. */
export class Walk {
  readonly code: CodeFacts = emptyCode();
  readonly symbols: SymbolTable;
  readonly names = new Names(this);
  readonly exports = new Map<string, Expr>();
  /** The top-level names and exports that the current top-level statement has a say in. */
  touched = new Set<string>();

  private readonly uses = new UseLog(this.code);

  scope = 0;
  /** The enclosing function; loop bodies are scopes of their own inside it. */
  function = 0;
  /** The scope that gives `this` its meaning. */
  self: number | undefined;
  /** The symbol whose code is being walked. */
  owner = MODULE_SYMBOL;
  /** The conditions under which the current statement runs, within its function. */
  conditions: Expr[] = [];

  /** The call of the nearest enclosing element that may be a router's. */
  openElement: number | undefined;
  /** Objects that a function keeps in a variable and then returns. Their methods are symbols of that function. */
  readonly returnedLiterals = new Set<ts.Node>();
  isInMarkup = false;

  constructor(
    public source: SourceText,
    private readonly grammar: Grammar,
  ) {
    this.symbols = new SymbolTable(source);
  }

  expression(node: ts.Expression, naming?: Naming): Expr {
    return this.grammar.expression(this, node, naming);
  }

  passedValue(node: ts.Expression, naming?: Naming): Expr {
    return this.grammar.passedValue(this, node, naming);
  }

  statements(nodes: readonly ts.Statement[], exporter?: Exporter): void {
    this.grammar.statements(this, nodes, exporter);
  }

  scopeAt(index: number): ScopeFact {
    return this.code.scopes[index] as ScopeFact;
  }

  bindingAt(index: number): Binding {
    return this.code.bindings[index] as Binding;
  }

  addScope(line: number, facts: Partial<ScopeFact> = {}): number {
    // Every field is there from the start, so that all scopes share one layout in the engine.
    const scope: ScopeFact = {
      parent: this.scope,
      owner: facts.owner ?? this.owner,
      named: facts.named,
      line,
      parameters: facts.parameters ?? [],
      returns: [],
      returnType: facts.returnType,
      calls: [],
      decorators: facts.decorators,
      compared: undefined,
      methodArms: undefined,
      loop: facts.loop,
      callback: undefined,
      self: facts.self,
      directive: undefined,
    };
    return this.code.scopes.push(scope) - 1;
  }

  addImport(specifier: string, line: number): number {
    return this.code.imports.push({ specifier, line }) - 1;
  }

  addExport(name: string, value: Expr): void {
    this.exports.set(name, value);
    this.touched.add(name);
  }

  noteUse(value: Expr, node: { end: number }): Expr {
    this.uses.note(value, this.owner, () => this.source.lineAt(node.end - 1));
    return value;
  }

  noteMention(value: Expr, node: { end: number }): void {
    this.code.details?.mentions.push(this.referenceTo(value, node));
  }

  /** A member of a module that was imported whole, or one that may be a getter. */
  noteRead(value: Expr, node: { end: number }): void {
    (this.code.reads ??= []).push(this.referenceTo(value, node));
  }

  noteWrite(value: Expr, node: { end: number }): void {
    (this.code.writes ??= []).push(this.referenceTo(value, node));
  }

  referenceTo(value: Expr, node: { end: number }): ReferenceFact {
    return { value, scope: this.scope, line: this.source.lineAt(node.end - 1), owner: this.ownerOverride() };
  }

  declareSymbol(declaration: Declaration): string {
    return this.isInMarkup ? this.owner : this.symbols.add(declaration, this.owner);
  }

  /** Walks an expression of a template, which has a text of its own and declares no symbol. */
  inMarkup<T>(source: SourceText, work: () => T): T {
    const outer = this.source;
    this.source = source;
    this.isInMarkup = true;
    const result = work();
    this.source = outer;
    this.isInMarkup = false;
    return result;
  }

  /** Notes a `'use server'` at the start of the current function or module. */
  noteDirective(statements: readonly ts.Statement[]): void {
    if (!hasDirective(statements, USE_SERVER)) return;
    this.scopeAt(this.scope).directive = USE_SERVER;
    if (this.scope === 0) this.touched.add(USE_SERVER);
  }

  /** Who makes a call here, where that differs from the scope's owner. */
  ownerOverride(): string | undefined {
    return this.owner === this.scopeAt(this.scope).owner ? undefined : this.owner;
  }

  ownedBy<T>(owner: string, work: () => T): T {
    const outer = this.owner;
    this.owner = owner;
    const result = work();
    this.owner = outer;
    return result;
  }

  /** Walks inside a function's scope. Arrow functions keep the outer `this`. */
  inFunction<T>(scope: number, keepsThis: boolean, work: () => T): T {
    const { scope: outer, function: outerFunction, self, owner, conditions } = this;
    this.scope = this.function = scope;
    this.owner = this.scopeAt(scope).owner;
    this.conditions = [];
    if (!keepsThis) this.self = scope;
    const result = this.names.inFunction(work);
    this.scope = outer;
    this.function = outerFunction;
    this.self = self;
    this.owner = owner;
    this.conditions = conditions;
    return result;
  }

  /** Walks two alternatives, and merges what they assign. A null test may go either way. */
  branch(test: Expr, yes: () => void, no?: () => void): void {
    this.names.branch([() => this.arm(test, yes)], () => this.arm(opposite(test), no));
  }

  /** Walks code that is only reached if `test` holds, and gives the test back. */
  arm(test: Expr, work?: () => void): Expr {
    if (work) this.when(test, work);
    return test;
  }

  when<T>(test: Expr, work: () => T): T {
    this.conditions.push(test);
    const result = work();
    this.conditions.pop();
    return result;
  }

  comparison(operator: '==' | '!=', left: Expr, right: Expr): Expr {
    const [subject, word] = typeof left === 'string' ? [right, left] : [left, right];
    if (typeof word === 'string' && /^[A-Z]+$/.test(word)) {
      const member = typeof subject === 'object' && subject?.kind === 'member' ? subject.name : undefined;
      const name = typeof subject === 'number' ? this.bindingAt(subject).name : member;
      if (name) (this.scopeAt(this.function).compared ??= []).push([name, word]);
    }
    return { kind: 'binary', operator, left, right };
  }

  addReturn(value: Expr): void {
    this.scopeAt(this.function).returns.push({ value, when: this.condition() });
  }

  private condition(): Expr | undefined {
    if (this.conditions.length === 0) return undefined;
    return this.conditions.reduce((left, right) => ({ kind: 'binary', operator: '&&', left, right }));
  }
}

export function opposite(test: Expr): Expr {
  return test === null ? null : { kind: 'not', value: test };
}
