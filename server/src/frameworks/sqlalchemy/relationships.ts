import {
  arrayOf,
  type Call,
  type ClassValue,
  declaredMember,
  type Evaluator,
  instanceOf,
  type InstanceValue,
  is,
  itemsOf,
  plainText,
  type Tracer,
  type Value,
} from '../api';
import { type Ref, type RelationFinding, tableRef, type Use } from '../shared/tables/findings';
import { objectOf } from '../shared/tables/reading/chains';
import { classesOf, classId, type Field } from '../shared/tables/reading/classes';
import { type FieldCall, fieldCalls, modelNamed } from '../shared/tables/reading/model-files';
import { externalsOf } from '../shared/tables/reading/values';
import { callNamed } from '../shared/values';
import { madeBy, tableCall, tableOf } from './mapping';

const RELATIONSHIP = /^[Rr]elationship$/;
const TAKES_RELATIONSHIP = /^((outer)?join|(joined|selectin|subquery|immediate)load|contains_eager)$/;

/** How a relationship names a class in text, before it is defined. */
export function registeredName(className: string): Ref {
  return `sqlalchemy:${className}`;
}

export function relationshipOf(evaluator: Evaluator, { member, layer }: Field): Call | undefined {
  return member.kind === 'field'
    ? madeBy(evaluator.evaluate(member.value ?? null, layer.frame), RELATIONSHIP)
    : undefined;
}

export function readRelationship(tracer: Tracer, owner: ClassValue, field: Field): void {
  const { member } = field;
  const call = relationshipOf(tracer.evaluator, field);
  const to = call && targetOf(call, member.typeText);
  if (!call || !to) return;
  const relation = { kind: 'model-relation', repo: owner.file.repo, join: joinTableOf(call), saves: true } as const;
  const from = classId(owner);
  tracer.emit<RelationFinding>({ ...relation, from, name: member.name, to, cascades: deletesWithOwner(call) });
  const backref = backrefOf(call);
  if (!backref) return;
  const cascades = backref.options && deletesWithOwner(backref.options);
  tracer.emit<RelationFinding>({ ...relation, from: to, name: backref.name, to: from, cascades });
}

function deletesWithOwner(options: Call): true | undefined {
  const cascades = /\b(all|delete)\b(?!-)/.test(plainText(options.argument('cascade')) ?? '');
  return cascades || options.argument('cascade_delete') === true || undefined;
}

/** The other end of a relationship: `backref='lids'`, or `backref=backref('lids', cascade='all')`. */
function backrefOf(relationship: Call): { name: string; options?: Call } | undefined {
  const given = relationship.argument('backref');
  const options = callNamed(given, 'backref');
  const name = plainText(options ? options.argument('name', 0) : given);
  return name === undefined ? undefined : { name, options };
}

/** `join(Post.tags)`, `selectinload(Post.tags)` and `Post.tags.any()`. */
export function readsAlongRelationship({ name = '', facts, evaluator, frame }: Call): Use[] {
  const named = TAKES_RELATIONSHIP.test(name)
    ? facts.args[0]
    : /^(any|has)$/.test(name)
      ? objectOf(facts.callee)
      : null;
  if (typeof named !== 'object' || named?.kind !== 'member') return [];
  const owner = evaluator.evaluate(named.object, frame);
  return is(owner, 'class') ? [{ ref: classId(owner), via: [named.name], access: 'reads', fields: [] }] : [];
}

/** What `Mapped[Order]` or `Mapped[list[Order]]` holds. */
function annotatedRows(evaluator: Evaluator, { member, layer }: Field): Value | undefined {
  const [type] = externalsOf(evaluator.evaluate(member.type ?? null, layer.frame));
  const held = /(^|\.)Mapped<>$/.test(type?.path ?? '') ? type?.typeArgs?.[0] : undefined;
  return [held, ...itemsOf(held)].flatMap(classesOf).length > 0 ? held : undefined;
}

/** What a row's relationship holds, also where another model's `backref` makes it. */
export function relatedRows(evaluator: Evaluator, row: InstanceValue, name: string): Value | undefined {
  const field = declaredMember(evaluator, row, name);
  const call = field && relationshipOf(evaluator, field);
  const annotated = field && call && annotatedRows(evaluator, field);
  if (annotated) return annotated;
  const given = call?.argument('argument', 0);
  const written = plainText(given)?.split('.').at(-1);
  const named = field && written ? modelNamed(evaluator, field.layer.class.file, written) : undefined;
  const model = field ? (is(given, 'class') ? given : named) : withBackref(evaluator, row.class, name);
  if (!model || call?.argument('lazy') === 'dynamic') return undefined;
  const isOne =
    call?.argument('uselist') === false ||
    declaredMember(evaluator, row, `${name}_id`) !== undefined ||
    !name.endsWith('s');
  return isOne ? instanceOf(model) : arrayOf([], instanceOf(model));
}

/** By a field of the row's model, or by another model's `backref`. */
export function isRelationship(evaluator: Evaluator, row: InstanceValue, name: string): boolean {
  const field = declaredMember(evaluator, row, name);
  if (field) return relationshipOf(evaluator, field) !== undefined;
  return tableOf(evaluator, row.class) !== undefined && withBackref(evaluator, row.class, name) !== undefined;
}

function withBackref(evaluator: Evaluator, model: ClassValue, name: string): ClassValue | undefined {
  if (/^(_|query$|metadata$)/.test(name)) return undefined;
  const makesBackref = ({ facts: { args, keywords = [] }, member, owner }: FieldCall): boolean => {
    const isOnModel = typeof args[0] !== 'string' || args[0] === model.facts.name;
    if (!isOnModel || !keywords.some(([key]) => key === 'backref')) return false;
    const field = declaredMember(evaluator, owner(), member.name);
    const call = field && relationshipOf(evaluator, field);
    const target = call && targetOf(call, member.typeText);
    const isTarget = target === classId(model) || target === registeredName(model.facts.name);
    return call !== undefined && isTarget && backrefOf(call)?.name === name;
  };
  return fieldCalls(evaluator, RELATIONSHIP).find(makesBackref)?.owner();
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
