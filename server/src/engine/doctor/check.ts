import type { CallOptions } from '../../model/progress';
import type { StateLocation } from '../../model/project';
import type { Engine } from '../engine';

export interface Finding {
  status: 'ok' | 'warn' | 'fail';
  /** What was found and, unless it is fine, what to do about it. */
  message: string;
  /** Only where mending it can lose nothing and overrides no choice of the user's. */
  fix?: () => Promise<unknown>;
}

export interface CheckContext {
  engine: Engine;
  /** Absent until the project is initialized. */
  state: StateLocation | undefined;
  call: CallOptions;
}

/** Undefined where the check does not apply. It changes nothing. */
export type Check = (context: CheckContext) => Finding | undefined | Promise<Finding | undefined>;
