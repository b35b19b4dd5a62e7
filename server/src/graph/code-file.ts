import { languageNamed } from '../languages';
import { semanticsOf } from '../languages/file-kinds';
import type { Semantics } from '../languages/language';
import { type CodeFacts, type Expr, type ReferenceFact, type ScopeFact, lastNameIn } from '../model/code-facts';
import { dependsOn } from '../model/dependencies';
import { type FileKey, type NodeId, splitFileKey, symbolId } from '../model/ids';

/** One file's code facts, with the look-up tables that every reader of it needs. */
export class CodeFile {
  readonly repo: string;
  readonly path: string;
  readonly semantics: Semantics;
  /** See `dependsOn.file`. */
  readonly dependency: string;
  private exportsByName: Map<string, Expr> | undefined;
  private readonly dependencies = new Map<string, string>();
  private readonly ids = new Map<string, NodeId>();
  private children: number[][] | undefined;

  constructor(
    readonly key: FileKey,
    readonly code: CodeFacts,
  ) {
    ({ repo: this.repo, path: this.path } = splitFileKey(key));
    this.dependency = dependsOn.file(key);
    // Only a language that has them gives code facts.
    this.semantics = (languageNamed(code.language ?? '')?.semantics ?? semanticsOf(this.path)) as Semantics;
  }

  get exports(): ReadonlyMap<string, Expr> {
    return (this.exportsByName ??= new Map(this.code.exports));
  }

  /** The same string each time, which spares every reader making and hashing it. */
  dependencyOn(name: string): string {
    let key = this.dependencies.get(name);
    if (key === undefined) this.dependencies.set(name, (key = dependsOn.name(this.key, name)));
    return key;
  }

  /** Likewise. */
  idOf(qualifiedName: string): NodeId {
    let id = this.ids.get(qualifiedName);
    if (id === undefined) this.ids.set(qualifiedName, (id = symbolId(this.key, qualifiedName)));
    return id;
  }

  /** The last name of an expression as written: `b` in `a.b`, and `a` in `a`. */
  lastNameOf(expr: Expr | undefined): string | undefined {
    return lastNameIn(this.code, expr ?? null) || undefined;
  }

  /** What a variable is given where it is declared. Any other expression is itself. */
  boundTo(expr: Expr | undefined): Expr | undefined {
    return typeof expr === 'number' ? this.code.bindings[expr]?.value : expr;
  }

  /** What an expression may come to, through its variables and whichever way its conditions go. */
  originsOf(expr: Expr | undefined, seen = new Set<number>()): Expr[] {
    const originsOfAll = (all: (Expr | undefined)[]): Expr[] => all.flatMap((it) => this.originsOf(it, seen));
    if (typeof expr === 'number') return seen.has(expr) ? [] : this.originsOf(this.boundTo(expr), seen.add(expr));
    if (typeof expr !== 'object' || expr === null) return expr === undefined ? [] : [expr];
    if (expr.kind === 'conditional') return originsOfAll([expr.yes, expr.no]);
    return expr.kind === 'choice' ? originsOfAll(expr.options) : [expr];
  }

  /** What each call names, with its place. */
  callees(): ReferenceFact[] {
    return this.code.calls.map(({ callee: value, scope, line }) => ({ value, scope, line }));
  }

  /** For a call in a `catch`, the range of the calls in its `try`. */
  triedBefore(call: number): [first: number, end: number] | undefined {
    const around = this.code.catches?.find(([, start, end]) => start <= call && call < end);
    return around && [around[0], around[1]];
  }

  scope(index: number): ScopeFact {
    return this.code.scopes[index] as ScopeFact;
  }

  scopesIn(index: number): readonly number[] {
    if (!this.children) {
      const children = this.code.scopes.map((): number[] => []);
      this.code.scopes.forEach(({ parent }, child) => children[parent]?.push(child));
      this.children = children;
    }
    return this.children[index] ?? [];
  }

  /** `app.route` for both `app.route` and `app.route('/')`. */
  withoutCall(expr: Expr | undefined): Expr | undefined {
    return typeof expr === 'object' && expr?.kind === 'call' ? this.code.calls[expr.index]?.callee : expr;
  }
}
