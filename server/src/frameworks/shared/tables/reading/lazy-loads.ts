import { type InstanceValue, is, known, type Tracer } from '../../../api';
import type { UseFinding } from '../findings';
import { isMigrationScript } from '../migrations/paths';
import { classId } from './classes';

/** `order.customer` sends a query, unless the related row is already loaded. */
export function readLazyLoads(tracer: Tracer, isRelation: (row: InstanceValue, name: string) => boolean): void {
  const { file, evaluator } = tracer;
  if (isMigrationScript(file)) return;
  for (const { value, scope, line, owner = file.scope(scope).owner } of file.code.reads ?? []) {
    if (typeof value !== 'object' || value?.kind !== 'member') continue;
    const row = known(evaluator.evaluate(value.object, evaluator.moduleFrame(file).frameOf(scope)));
    if (!is(row, 'instance') || !isRelation(row, value.name)) continue;
    const site = { ...tracer.locate(file, line), from: file.idOf(owner) };
    const use = { ref: classId(row.class), via: [value.name], fields: [] };
    tracer.emit<UseFinding>({ kind: 'table-use', ...site, ...use, access: 'reads', certainty: 'inferred' });
  }
}
