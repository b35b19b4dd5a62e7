import type { CodeFile } from '../code-file';
import type { Call } from './call';
import type { ClassValue, InstanceValue, Value } from './values';

/** What a function was called with. Values are worked out only when asked for. */
export interface Arguments {
  readonly count: number;
  /** Undefined when it was not passed. */
  at(position: number): Value | undefined;
  /** Python's keyword arguments, as an object. */
  readonly keywords?: Value;
}

export function argumentList(values: readonly Value[], keywords?: Value): Arguments {
  return { count: values.length, at: (position) => values[position], keywords };
}

export interface Activation {
  /** Absent when the function is looked at on its own, with only its declared types to go by. */
  args?: Arguments;
  self?: Value;
  caller?: Call;
  /** Tells apart the frames that one call makes, such as the rounds of a loop. */
  round?: string;
}

/** One activation of a scope, which remembers what was worked out in it. */
export class Frame {
  readonly args: Arguments | undefined;
  readonly self: Value | undefined;
  /** The call that entered this scope, or an enclosing one. */
  readonly caller: Call | undefined;
  readonly round: string;
  /** Made when first needed, as most frames stay empty. */
  values: Map<number, Value> | undefined;
  calls: Map<number, Call> | undefined;
  /** For the classes that were written here; see `instanceOf`. */
  plainInstances: Map<ClassValue, InstanceValue> | undefined;
  private children: Map<number, Frame> | undefined;

  constructor(
    readonly file: CodeFile,
    readonly scope: number,
    /** The enclosing scope's frame. */
    readonly parent?: Frame,
    activation: Activation = {},
  ) {
    this.args = activation.args;
    this.self = activation.self;
    this.caller = activation.caller ?? parent?.caller;
    this.round = (activation.caller ? '' : (parent?.round ?? '')) + (activation.round ?? '');
  }

  keep(slot: number, value: Value): Value {
    (this.values ??= new Map()).set(slot, value);
    return value;
  }

  /** The frame of `scope` as seen from here: an enclosing one, or else one that nobody has called. */
  frameOf(scope: number): Frame {
    return this.enclosing(scope) ?? this.frameOf(this.file.scope(scope).parent).uncalledChild(scope);
  }

  private enclosing(scope: number): Frame | undefined {
    return this.scope === scope ? this : this.parent?.enclosing(scope);
  }

  /** The frame of a scope directly inside this one, with only declared types known. */
  uncalledChild(scope: number): Frame {
    let frame = this.children?.get(scope);
    if (!frame) (this.children ??= new Map()).set(scope, (frame = new Frame(this.file, scope, this)));
    return frame;
  }
}
