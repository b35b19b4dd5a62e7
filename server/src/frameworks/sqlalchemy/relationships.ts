import { type Call, type ClassValue, type Evaluator, is, plainText, type Tracer } from '../api';
import { type Ref, type RelationFinding, tableRef } from '../shared/tables/findings';
import { classId, type Field } from '../shared/tables/reading/classes';
import { madeBy, tableCall } from './mapping';

/** How a relationship names a class in text, before it is defined. */
export function registeredName(className: string): Ref {
  return `sqlalchemy:${className}`;
}

export function relationshipOf(evaluator: Evaluator, { member, layer }: Field): Call | undefined {
  return member.kind === 'field'
    ? madeBy(evaluator.evaluate(member.value ?? null, layer.frame), /^[Rr]elationship$/)
    : undefined;
}

export function readRelationship(tracer: Tracer, owner: ClassValue, field: Field): void {
  const { member } = field;
  const call = relationshipOf(tracer.evaluator, field);
  const to = call && targetOf(call, member.typeText);
  if (!call || !to) return;
  const deletesWithOwner = /\b(all|delete)\b(?!-)/.test(plainText(call.argument('cascade')) ?? '');
  tracer.emit<RelationFinding>({
    kind: 'model-relation',
    repo: owner.file.repo,
    from: classId(owner),
    name: member.name,
    to,
    join: joinTableOf(call),
    cascades: deletesWithOwner || call.argument('cascade_delete') === true || undefined,
  });
}

/** The first argument, or else the class in `Mapped[list["Loan"]]`. */
function targetOf(call: Call, typeText = ''): Ref | undefined {
  const given = call.argument('argument', 0);
  if (is(given, 'class')) return classId(given);
  const written = plainText(given) ?? typeText.replace(/\|\s*None/, '');
  const name = written.match(/\w+/g)?.at(-1);
  return name && registeredName(name);
}

function joinTableOf(call: Call): Ref | undefined {
  const join = call.argument('secondary', 1) ?? call.argument('link_model');
  if (is(join, 'class')) return classId(join);
  const name = plainText(tableCall(join)?.at(0) ?? join);
  return name && tableRef(name);
}
