import type { Binding, CallFact, ClassFact, CodeFacts, Expr, ReferenceFact, ScopeFact } from '../../model/code-facts';
import { MODULE_SYMBOL } from '../../model/ids';
import { noteConditions } from '../check-calls';
import { emptyCode } from '../empty-code';
import type { SourceLines } from '../source-lines';
import type { Syntax } from '../tree-sitter/syntax';
import { UseLog } from '../use-log';
import { Names } from './names';
import type { SymbolTable } from './symbols';

/** Where in the file the walk stands. */
export interface Place {
  names: Names;
  scope: number;
  /** The enclosing function; loop bodies are scopes of their own inside it. */
  function: number;
  /** The symbol whose code this is. */
  owner: string;
  /** The class whose body this is. */
  classIndex?: number;
  /** The conditions under which the code runs, within its function. */
  conditions: Expr[];
}

/** The parts of the grammar that every other part recurses into. They are handed in, so that no import forms a cycle. */
export interface Grammar {
  expression(walk: Walk, node: Syntax | undefined, target?: string): Expr;
  passedValue(walk: Walk, node: Syntax | undefined, target?: string): Expr;
  block(walk: Walk, node: Syntax | undefined): void;
}

/** The state of the one walk that turns a file into facts. */
export class Walk {
  readonly code: CodeFacts = emptyCode();
  readonly moduleNames = new Names();
  place: Place = { names: this.moduleNames, scope: 0, function: 0, owner: MODULE_SYMBOL, conditions: [] };
  /** The top-level statement that the walk is in. */
  topLevel: Syntax | undefined;
  /** The top-level statements that have a say in each top-level name. */
  readonly sources = new Map<string, Set<Syntax>>();
  private readonly uses = new UseLog(this.code);
  private readonly postponed: (() => void)[] = [];

  constructor(
    readonly source: SourceLines,
    readonly symbols: SymbolTable,
    private readonly grammar: Grammar,
  ) {}

  expression(node: Syntax | undefined, target?: string): Expr {
    return this.grammar.expression(this, node, target);
  }

  passedValue(node: Syntax | undefined, target?: string): Expr {
    return this.grammar.passedValue(this, node, target);
  }

  block(node: Syntax | undefined): void {
    this.grammar.block(this, node);
  }

  textOf(node: Syntax | undefined): string {
    return node ? this.source.text.slice(node.start, node.end) : '';
  }

  lineOf(node: Syntax): number {
    return this.source.lineAt(node.start);
  }

  scopeAt(index: number): ScopeFact {
    return this.code.scopes[index] as ScopeFact;
  }

  bindingAt(index: number): Binding {
    return this.code.bindings[index] as Binding;
  }

  get currentClass(): ClassFact | undefined {
    return this.place.classIndex === undefined ? undefined : this.code.classes[this.place.classIndex];
  }

  at<T>(changes: Partial<Place>, work: () => T): T {
    const outer = this.place;
    this.place = { ...outer, ...changes };
    const result = work();
    this.place = outer;
    return result;
  }

  /** Function bodies and annotations see names that are bound below them, so they wait for the end of the block. */
  later(work: () => void): void {
    const { place, topLevel } = this;
    this.postponed.push(() => {
      this.topLevel = topLevel;
      this.at(place, work);
    });
  }

  finish(): void {
    for (const work of this.postponed) work();
  }

  addScope(node: Syntax, facts: Partial<ScopeFact> = {}): number {
    const { scope: parent, owner } = this.place;
    const scope = { parent, owner, line: this.lineOf(node), parameters: [], returns: [], calls: [], ...facts };
    return this.code.scopes.push(scope) - 1;
  }

  addCall(call: Pick<CallFact, 'callee' | 'args' | 'keywords' | 'line'>): Expr {
    const { scope } = this.place;
    const index = this.code.calls.push({ ...call, scope, owner: this.ownerOverride() }) - 1;
    this.scopeAt(scope).calls.push(index);
    noteConditions(this.code, this.place.conditions, this.scopeAt(this.place.function));
    const sortKeys = (call.keywords ?? []).flatMap(([name, value]) => (name === 'key' ? [value] : []));
    [...call.args, ...sortKeys].forEach((argument, position) => {
      if (typeof argument === 'object' && argument?.kind === 'function') {
        this.scopeAt(argument.scope).callback = { call: index, position };
      }
    });
    return { kind: 'call', index };
  }

  addReference(value: Expr, node: Syntax): void {
    this.code.references.push(this.referenceTo(value, node));
  }

  addRead(value: Expr, node: Syntax): void {
    (this.code.reads ??= []).push(this.referenceTo(value, node));
  }

  addWrite(value: Expr, node: Syntax): void {
    (this.code.writes ??= []).push(this.referenceTo(value, node));
  }

  addVariableKey(key: Expr, node: Syntax): void {
    (this.code.variableKeys ??= []).push(this.referenceTo(key, node));
  }

  noteMention(value: Expr, node: Syntax): void {
    this.code.details?.mentions.push(this.referenceTo(value, node));
  }

  noteUse(value: Expr, node: Syntax): Expr {
    this.uses.note(value, this.place.owner, () => this.source.lineAt(node.end - 1));
    return value;
  }

  addReturn(value: Expr): void {
    const { conditions } = this.place;
    const both = (left: Expr, right: Expr): Expr => ({ kind: 'binary', operator: '&&', left, right });
    this.scopeAt(this.place.function).returns.push({
      value,
      when: conditions.length ? conditions.reduce(both) : undefined,
    });
  }

  /** `self` and `cls` read as `this` itself. */
  read(name: string): Expr {
    const binding = this.place.names.find(name);
    if (binding === undefined) return { kind: 'global', name };
    const { value } = this.bindingAt(binding);
    return typeof value === 'object' && value?.kind === 'this' ? value : binding;
  }

  /** Every assignment makes a new binding; one to a `global` or `nonlocal` name adds to the outer binding. */
  bind(name: string, value: Expr | undefined, facts: Partial<Binding> = {}): number {
    const { names, scope } = this.place;
    const outer = names.borrowed.has(name) ? names.find(name) : undefined;
    if (outer !== undefined) {
      if (value !== undefined && value !== null) (this.bindingAt(outer).assigned ??= []).push(value);
      this.touch(name);
      return outer;
    }
    const index = this.code.bindings.push({ name, scope, value, ...facts }) - 1;
    names.current.set(name, index);
    if (names === this.moduleNames) this.touch(name);
    return index;
  }

  touch(name: string): void {
    if (this.topLevel) this.sources.set(name, (this.sources.get(name) ?? new Set<Syntax>()).add(this.topLevel));
  }

  /** Walks two alternatives, and merges what they assign. A null test may go either way. */
  branch(test: Expr, yes: () => void, no?: () => void): void {
    const { names, conditions } = this.place;
    names.branch(
      test,
      () => this.at({ conditions: [...conditions, test] }, yes),
      () => no && this.at({ conditions: [...conditions, test === null ? null : { kind: 'not', value: test }] }, no),
      (name, value) => this.bind(name, value, this.lastingFacts(name)),
    );
  }

  /** What a name keeps when it is assigned again. */
  lastingFacts(name: string): Pick<Binding, 'symbol' | 'type'> {
    const previous = this.place.names.current.get(name);
    if (previous === undefined) return {};
    const { symbol, type } = this.bindingAt(previous);
    return { symbol, type };
  }

  private referenceTo(value: Expr, node: Syntax): ReferenceFact {
    return { value, scope: this.place.scope, line: this.source.lineAt(node.end - 1), owner: this.ownerOverride() };
  }

  private ownerOverride(): string | undefined {
    const { owner, scope } = this.place;
    return owner === this.scopeAt(scope).owner ? undefined : owner;
  }
}
