import type { Routine, SchemaStep } from '../../../../model/schema-facts';
import type { Call, Tracer } from '../../../api';
import type { RoutinesFinding, StepsFinding } from '../findings';

const UNDOES = /(^|\.)(down|downgrade|rollback|revert|backwards?|undo)(\.|~|$)/i;

/** Reports what a call does to the tables. */
export function emitSteps(tracer: Tracer, call: Call, framework: string, steps: SchemaStep[]): void {
  if (steps.length === 0 || !counts(tracer, call)) return;
  tracer.emit<StepsFinding>({
    kind: 'migration-steps',
    ...tracer.locate(call.file, call.facts.line),
    framework,
    steps,
  });
}

export function emitRoutines(tracer: Tracer, call: Call, routines: Routine[]): void {
  if (routines.length === 0 || !counts(tracer, call)) return;
  tracer.emit<RoutinesFinding>({ kind: 'routines', ...tracer.locate(call.file, call.facts.line), routines });
}

/** It is in the traced file, and not in the half that undoes a migration. */
function counts(tracer: Tracer, { file, facts }: Call): boolean {
  return file === tracer.file && !UNDOES.test(facts.owner ?? file.scope(facts.scope).owner);
}
