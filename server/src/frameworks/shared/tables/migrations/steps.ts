import type { SchemaStep } from '../../../../model/schema-facts';
import type { Call, Tracer } from '../../../api';
import type { StepsFinding } from '../findings';

const UNDOES = /(^|\.)(down|downgrade|rollback|revert|backwards?|undo)(\.|~|$)/i;

/** Reports what a call of the traced file does to the schema, unless it is in the half that undoes a migration. */
export function emitSteps(tracer: Tracer, call: Call, framework: string, steps: SchemaStep[]): void {
  const { file, facts } = call;
  if (steps.length === 0 || file !== tracer.file || UNDOES.test(facts.owner ?? file.scope(facts.scope).owner)) return;
  tracer.emit<StepsFinding>({ kind: 'migration-steps', ...tracer.locate(file, facts.line), framework, steps });
}
