import type { Expr } from '../../model/code-facts';

/** The names of a module, a function, a comprehension or a class body, each with its latest binding. */
export class Names {
  current = new Map<string, number>();
  /** Declared `global` or `nonlocal`. */
  readonly borrowed = new Set<string>();

  constructor(
    readonly outer?: Names,
    readonly isClassBody = false,
  ) {}

  /** What code nested in here sees: a class body's names are hidden from it. */
  get enclosing(): Names {
    return this.isClassBody ? (this.outer as Names).enclosing : this;
  }

  find(name: string): number | undefined {
    return this.current.get(name) ?? this.outer?.enclosing.find(name);
  }

  /** Walks two alternatives from the same start. `join` makes the binding for a name that they leave different. */
  branch(test: Expr, yes: () => void, no: () => void, join: (name: string, value: Expr) => void): void {
    const before = this.current;
    this.current = new Map(before);
    yes();
    const afterYes = this.current;
    this.current = before;
    no();
    for (const [name, ifYes] of afterYes) {
      const ifNo = this.current.get(name);
      if (ifNo === undefined) this.current.set(name, ifYes);
      else if (ifNo === ifYes) continue;
      else if (test === null) join(name, { kind: 'choice', options: [ifYes, ifNo] });
      else join(name, { kind: 'conditional', test, yes: ifYes, no: ifNo });
    }
  }
}
