import type { CallOptions } from '../../model/progress';
import type { StateLocation } from '../../model/project';
import type { Session } from '../session';

export interface Diagnosis {
  status: 'ok' | 'warn' | 'fail';
  /** What was found and, unless it is fine, what to do about it. */
  message: string;
  /** Only where mending it can lose nothing and overrides no choice of the user's. */
  fix?: () => Promise<unknown>;
}

export interface CheckContext {
  session: Session;
  /** Absent until the project is initialized. */
  state: StateLocation | undefined;
  call: CallOptions;
}

/** Undefined where the check does not apply. It changes nothing. */
export type Check = (context: CheckContext) => Diagnosis | undefined | Promise<Diagnosis | undefined>;
