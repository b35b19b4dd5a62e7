import type { CodeFacts, Expr } from '../model/code-facts';

/** Fills in `CodeFacts.uses`. */
export class UseLog {
  private readonly byOwner = new Map<string, Set<number>>();

  constructor(private readonly code: CodeFacts) {}

  /** Notes that `owner` names `value`, if that is a top-level binding or an import, and the first time. */
  note(value: Expr, owner: string, line: () => number): void {
    if (typeof value !== 'number') return;
    const { scope, value: origin } = this.code.bindings[value] ?? {};
    if (scope !== 0 && (typeof origin !== 'object' || origin?.kind !== 'import')) return;
    let used = this.byOwner.get(owner);
    if (!used) this.byOwner.set(owner, (used = new Set()));
    if (used.has(value)) return;
    used.add(value);
    (this.code.uses ??= []).push([value, owner, line()]);
  }
}
