import type { Expr } from '../../model/code-facts';
import type { Walk } from './walk';

/**
 * Lexical scoping. Assigning to a variable makes a new version of its binding, so each use sees the value that the
 * variable has at that point. Types live beside values, as `type:Name`.
 */
export class Names {
  private readonly blocks: Map<string, number>[] = [new Map()];
  /** From a declared binding to its current version. Never changed in place, so a branch can go back to it. */
  private versions: ReadonlyMap<number, number> = new Map();
  /** For each declared binding, the function that declares it. */
  private readonly functions = new Map<number, number>();

  constructor(private readonly walk: Walk) {}

  inBlock<T>(work: () => T): T {
    this.blocks.push(new Map());
    const result = work();
    this.blocks.pop();
    return result;
  }

  inFunction<T>(work: () => T): T {
    const { versions } = this;
    const result = this.inBlock(work);
    this.versions = versions;
    return result;
  }

  /** The binding of `name` in the innermost block, made if it is not there yet. */
  declare(name: string): number {
    const block = this.blocks.at(-1) as Map<string, number>;
    let index = block.get(name);
    if (index === undefined) {
      index =
        this.walk.code.bindings.push({
          name,
          scope: this.walk.scope,
          value: undefined,
          type: undefined,
          symbol: undefined,
        }) - 1;
      block.set(name, index);
      this.functions.set(index, this.walk.function);
    }
    return index;
  }

  define(name: string, value: Expr | undefined, symbol?: string): number {
    const index = this.declare(name);
    const binding = this.walk.bindingAt(index);
    if (value !== undefined) binding.value = value;
    binding.symbol ??= symbol;
    this.touch(index);
    return index;
  }

  /** Takes a name out of the innermost block, so that it can be declared there anew. */
  forget(name: string): void {
    this.blocks.at(-1)?.delete(name);
  }

  declared(name: string): number | undefined {
    for (let depth = this.blocks.length - 1; depth >= 0; depth--) {
      const index = this.blocks[depth]?.get(name);
      if (index !== undefined) return index;
    }
    return undefined;
  }

  current(declared: number): number {
    return this.versions.get(declared) ?? declared;
  }

  read(name: string): Expr {
    const declared = this.declared(name);
    if (declared !== undefined) return this.current(declared);
    return name === 'undefined' ? { kind: 'constant', value: null } : { kind: 'global', name };
  }

  isOwnVariable(declared: number): boolean {
    return this.functions.get(declared) === this.walk.function;
  }

  assign(declared: number, value: Expr): void {
    const binding = this.walk.bindingAt(declared);
    const isOwn = this.isOwnVariable(declared);
    if (value !== null && (!isOwn || binding.value === undefined)) (binding.assigned ??= []).push(value);
    this.touch(declared);
    if (isOwn) this.addVersion(declared, value);
  }

  addMember(declared: number, name: string, value: Expr): void {
    (this.walk.bindingAt(this.current(declared)).members ??= []).push([name, value]);
    this.touch(declared);
  }

  /**
   * Walks arms of which at most one runs, each from the same state. An arm gives its test. Afterwards a variable has its
   * value from the first arm whose test holds, or else from `otherwise`.
   */
  branch(arms: (() => Expr)[], otherwise: () => void): void {
    const before = this.versions;
    const walked = arms.map((arm) => {
      const test = arm();
      const after = this.versions;
      this.versions = before;
      return { test, after };
    });
    otherwise();
    for (const { test, after } of walked.reverse()) {
      const rest = this.versions;
      if (after === rest) continue;
      for (const declared of new Set([...after.keys(), ...rest.keys()])) {
        const [yes, no] = [after.get(declared) ?? declared, rest.get(declared) ?? declared];
        if (yes !== no) this.addVersion(declared, { kind: 'conditional', test, yes, no });
      }
    }
  }

  private addVersion(declared: number, value: Expr): void {
    const { name, type, symbol } = this.walk.bindingAt(declared);
    const version = this.walk.code.bindings.push({ name, scope: this.walk.scope, value, type, symbol }) - 1;
    this.versions = new Map(this.versions).set(declared, version);
  }

  private touch(index: number): void {
    const { scope, name } = this.walk.bindingAt(index);
    if (scope === 0) this.walk.touched.add(name);
  }
}
