import type { CallFact } from '../../model/code-facts';
import type { CodeFile } from '../code-file';
import type { Evaluator } from './evaluator';
import type { Arguments, Frame } from './frame';
import { resultOf } from './invoke';
import { objectValue } from './literals';
import { is, known, optionsOf, UNKNOWN, type Value } from './values';

/** One call in one frame. Its parts are evaluated when first asked for. */
export class Call implements Arguments {
  readonly file: CodeFile;
  /** How many calls lead here from the scope where evaluation began. */
  readonly depth: number;
  private nameValue: string | null | undefined;
  private calleeValue: Value | undefined;
  private receiverValue: Value | undefined;
  private resultValue: Value | undefined;
  private keywordValues: Value | undefined;
  private readonly values: (Value | undefined)[] = [];
  private spread: { items: Value[]; rest?: Value } | undefined | null;

  constructor(
    readonly evaluator: Evaluator,
    readonly frame: Frame,
    readonly index: number,
    readonly facts: CallFact = frame.file.code.calls[index] as CallFact,
  ) {
    this.file = frame.file;
    this.depth = frame.caller ? frame.caller.depth + 1 : 0;
  }

  /** The callee's last name as written: `get` in `router.get()`, `Router` in `Router()`. */
  get name(): string | undefined {
    if (this.nameValue === undefined) this.nameValue = this.writtenName() ?? null;
    return this.nameValue ?? undefined;
  }

  private writtenName(): string | undefined {
    const { callee } = this.facts;
    if (typeof callee === 'number') return this.file.code.bindings[callee]?.name;
    if (callee === null || typeof callee === 'string') return undefined;
    if (callee.kind !== 'index') return 'name' in callee ? callee.name : undefined;
    const key = this.evaluator.evaluate(callee.key, this.frame);
    return typeof key === 'string' ? key : undefined;
  }

  /** The last name before the dot as written: empty where that is no name, and undefined for a plain call. */
  get receiverName(): string | undefined {
    const { callee } = this.facts;
    if (typeof callee !== 'object' || (callee?.kind !== 'member' && callee?.kind !== 'index')) return undefined;
    const { object } = callee;
    if (typeof object === 'object' && (object?.kind === 'this' || object?.kind === 'super')) return object.kind;
    return this.file.lastNameOf(object) ?? '';
  }

  /** What stands before the last dot; undefined for a plain call. */
  get receiver(): Value | undefined {
    const { callee } = this.facts;
    if (typeof callee !== 'object' || (callee?.kind !== 'member' && callee?.kind !== 'index')) return undefined;
    if (this.receiverValue === undefined) this.receiverValue = this.evaluator.evaluate(callee.object, this.frame);
    return this.receiverValue;
  }

  get callee(): Value {
    if (this.calleeValue === undefined) this.calleeValue = this.evaluator.evaluate(this.facts.callee, this.frame);
    return this.calleeValue;
  }

  /** Where a condition picks the library's object that is called, this call on each of them. */
  get alternatives(): Call[] {
    if (!is(this.callee, 'choice')) return [];
    const callees = optionsOf(known(this.callee));
    if (!callees.every((callee) => is(callee, 'external'))) return [];
    return callees.map((callee) => {
      const call = new Call(this.evaluator, this.frame, this.index, this.facts);
      call.calleeValue = callee;
      call.receiverValue = callee.parent;
      return call;
    });
  }

  get result(): Value {
    if (this.resultValue === undefined) {
      // What a result that depends on itself sees.
      this.resultValue = UNKNOWN;
      this.resultValue = resultOf(this);
    }
    return this.resultValue;
  }

  get count(): number {
    return this.spreadArguments()?.items.length ?? this.facts.args.length;
  }

  at(position: number): Value | undefined {
    const spread = this.spreadArguments();
    if (spread) return position < spread.items.length ? spread.items[position] : spread.rest;
    const expr = this.facts.args[position];
    if (expr === undefined) return undefined;
    if (this.values[position] === undefined) this.values[position] = this.evaluator.evaluate(expr, this.frame);
    return this.values[position];
  }

  get args(): Value[] {
    const args: Value[] = [];
    for (let position = 0; position < this.count; position++) args.push(this.at(position) ?? null);
    return args;
  }

  get keywords(): Value | undefined {
    const { keywords } = this.facts;
    return keywords && (this.keywordValues ??= objectValue(this.evaluator, keywords, this.frame));
  }

  /** A Python argument by keyword, or else by position. */
  argument(name: string, position = -1): Value | undefined {
    const { keywords } = this;
    const named = is(keywords, 'object') ? keywords.get(name) : undefined;
    if (named !== undefined && named !== UNKNOWN) return named;
    return position >= 0 && position < this.count ? this.at(position) : named;
  }

  get typeArgs(): Value[] {
    return this.facts.typeArgs?.map((type) => this.evaluator.evaluate(type, this.frame)) ?? [];
  }

  private spreadArguments(): { items: Value[]; rest?: Value } | null {
    if (this.spread === undefined) {
      this.spread = null;
      const items = this.facts.args;
      if (items.some((item) => typeof item === 'object' && item?.kind === 'spread')) {
        const list = this.evaluator.evaluate({ kind: 'array', items }, this.frame);
        this.spread = is(list, 'array') ? list : { items: [], rest: UNKNOWN };
      }
    }
    return this.spread;
  }
}
