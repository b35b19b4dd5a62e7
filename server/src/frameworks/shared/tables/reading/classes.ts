import type { Expr, MemberFact } from '../../../../model/code-facts';
import { type Location, type NodeId, symbolId } from '../../../../model/ids';
import {
  type Call,
  classMember,
  type ClassValue,
  declaredMember,
  type Evaluator,
  type Frame,
  instanceOf,
  is,
  type Layer,
  layersOf,
  optionsOf,
  type Tracer,
  type Value,
} from '../../../api';
import { appliedDecorators } from '../../applied-decorators';
import { PARENT_RELATION, type RelationFinding } from '../findings';
import { objectOf } from './chains';
import { libraryName } from './values';

export function classId({ file, facts }: ClassValue): NodeId {
  return symbolId(file.key, facts.symbol);
}

/** The classes that a value is, or is an instance of. */
export function classesOf(value: Value | undefined): ClassValue[] {
  return optionsOf(value ?? null).flatMap((it) => (is(it, 'class') ? [it] : is(it, 'instance') ? [it.class] : []));
}

export function ancestry(evaluator: Evaluator, value: ClassValue): Layer[] {
  return [...layersOf(evaluator, instanceOf(value))];
}

/** The layers that are not those of these bases, whose fields lie in tables of their own. */
export function layersBeyond(evaluator: Evaluator, layers: Layer[], bases: ClassValue[]): Layer[] {
  const taken = new Set(bases.flatMap((it) => ancestry(evaluator, it)).map((layer) => layer.class.facts));
  return layers.filter((layer) => !taken.has(layer.class.facts));
}

/** A member that the class declares itself. */
export function ownValue(evaluator: Evaluator, { facts, closure }: ClassValue, name: string): Value | undefined {
  const expr = facts.members.find((member) => member.name === name)?.value;
  return expr === undefined ? undefined : evaluator.evaluate(expr, closure);
}

/** A library's decorators by name, each with its call unless it is bare. */
export type Decorators = Map<string, Call | undefined>;

export function decoratorsOf(
  evaluator: Evaluator,
  exprs: Expr[] | undefined,
  frame: Frame,
  library: RegExp,
): Decorators {
  const found = (exprs ?? []).flatMap((expr) => appliedDecorators(evaluator, evaluator.evaluate(expr, frame)));
  return new Map(found.filter((it) => library.test(it.package)).map((it) => [libraryName(it) ?? '', it.call]));
}

export interface Field {
  member: MemberFact;
  layer: Layer;
}

/** The members that these classes declare, the bases' first; one that is declared again counts once. */
export function fieldsOf(layers: Layer[], counts: (member: MemberFact) => boolean): Field[] {
  const fields = new Map<string, Field>();
  for (const layer of layers.toReversed()) {
    for (const member of layer.class.facts.members) if (counts(member)) fields.set(member.name, { member, layer });
  }
  return [...fields.values()];
}

export interface DecoratedField extends Field {
  decorators: Decorators;
}

export function decoratedFields(evaluator: Evaluator, layers: Layer[], library: RegExp): DecoratedField[] {
  return fieldsOf(layers, ({ decorators }) => decorators !== undefined).map((field) => ({
    ...field,
    decorators: decoratorsOf(evaluator, field.member.decorators, field.layer.class.closure, library),
  }));
}

export function placeOf(tracer: Tracer, { member, layer }: Field): Location {
  return tracer.locate(layer.class.file, member.line);
}

/** The first argument of the decorator that injects `this.field`, where that is what `call` is made on. */
export function injectedWith(call: Call, decorator: string): Value | undefined {
  const { callee, form } = call.facts;
  return injectedAs(call, form === 'new' ? callee : objectOf(callee), decorator);
}

/** The same for any `this.field` of a call. */
export function injectedAs({ evaluator, frame }: Call, field: Expr | undefined, decorator: string): Value | undefined {
  const self = objectOf(field);
  if (typeof self !== 'object' || self?.kind !== 'this' || typeof field !== 'object' || field?.kind !== 'member')
    return undefined;
  const holder = evaluator.evaluate(self, frame);
  const found = is(holder, 'instance') ? declaredMember(evaluator, holder, field.name) : undefined;
  return (
    found && decoratorsOf(evaluator, found.member.decorators, found.layer.class.closure, /./).get(decorator)?.at(0)
  );
}

/** The `Meta.model` of a Python form, serializer or schema. */
export function metaModelsOf(evaluator: Evaluator, holder: ClassValue): ClassValue[] {
  return classesOf(classMember(evaluator, holder, 'Meta')).flatMap((meta) =>
    classesOf(classMember(evaluator, meta, 'model')),
  );
}

/** For a model that keeps a part of each row in its base class's table. */
export function addParentTable(tracer: Tracer, model: ClassValue, parent: ClassValue): void {
  const relation = { repo: model.file.repo, from: classId(model), name: PARENT_RELATION, to: classId(parent) };
  tracer.emit<RelationFinding>({ kind: 'model-relation', ...relation, cascades: true });
}
