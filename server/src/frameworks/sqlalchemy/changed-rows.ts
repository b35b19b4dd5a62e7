import { declaredMember, is, known, type Tracer } from '../api';
import type { UseFinding } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { classId } from '../shared/tables/reading/classes';
import { tableOf } from './mapping';

/** To set an attribute of a loaded row writes it. That is certain where the same function commits. */
export function readChangedRows(tracer: Tracer): void {
  const { file, evaluator } = tracer;
  const module = evaluator.moduleFrame(file);
  for (const [index, { members, scope }] of isMigrationScript(file) ? [] : file.code.bindings.entries()) {
    const row = members ? known(evaluator.evaluate(index, module.frameOf(scope))) : null;
    if (!members || !is(row, 'instance') || row.creation || tableOf(evaluator, row.class) === undefined) continue;
    const fields = members.map(([name]) => name).filter((name) => declaredMember(evaluator, row, name));
    const { calls, owner, line } = file.scope(scope);
    const commit = calls
      .map((at) => evaluator.callAt(module, at))
      .find(({ name }) => name === 'commit' || name === 'flush');
    const site = { ...tracer.locate(file, commit?.facts.line ?? line), from: file.idOf(owner) };
    const use = {
      ref: classId(row.class),
      fields,
      isPartial: true,
      certainty: commit ? undefined : 'inferred',
    } as const;
    if (fields.length > 0) tracer.emit<UseFinding>({ kind: 'table-use', ...site, ...use, access: 'writes' });
  }
}
