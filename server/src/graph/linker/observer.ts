import type { Location } from '../../model/ids';
import type { Call } from '../evaluator/call';
import type { ClassValue, FunctionValue } from '../evaluator/values';
import type { Tracer } from './tracer';

/** Is shown the linked code of one file at a time, and reports what it recognizes through `tracer.emit`. */
export interface Observer {
  /** Once, before anything else. */
  onFile?: (tracer: Tracer) => void;
  /** Each class that the file declares. */
  onClass?: (value: ClassValue, tracer: Tracer) => void;
  /** Each decorated function or method of the file, and those inside a function that is being followed. */
  onDecorated?: (value: FunctionValue, tracer: Tracer) => void;
  /**
   * Each call but JSX: once for its own function with only declared types known, once for each round of a loop over a
   * known list, and again with real arguments whenever that function is followed from a call.
   */
  onCall?: (call: Call, tracer: Tracer) => void;
  /** A route's handler whose code other routes may share, with what this one tells it. True if anything was reported. */
  onSharedHandler?: (handler: FunctionValue, route: { name: string; at: Location }, tracer: Tracer) => boolean;
  /** Each element of JSX or of a template that has attributes which lead somewhere. */
  onElement?: (element: Call, tracer: Tracer) => void;
  /**
   * Asked for each call of one of the project's functions or classes: should its body be traced with these arguments?
   * `alone` spares the other observers, who might follow on from there.
   */
  follows?: (call: Call, tracer: Tracer) => boolean | 'alone';
}
