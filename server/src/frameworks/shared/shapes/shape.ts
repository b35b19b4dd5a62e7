import type { MemberFact } from '../../../model/code-facts';
import { addToList } from '../../../model/list-map';
import {
  type Call,
  type Evaluator,
  type ExternalValue,
  type InstanceValue,
  type Layer,
  layersOf,
  type ObjectValue,
  plainText,
} from '../../api';
import { markerOf } from '../annotations';
import { callNamed } from '../values';
import type { Ref } from '../tables/findings';

/** The fields of a JSON value, as far as the code tells. */
export interface ReplyShape {
  /** By `plainField`. The items of a list are the field `ITEM`. */
  fields: Map<string, ReplyShape>;
  /** The keys as object literals spell them. A model's or a row's may be spelled otherwise on their way out. */
  keys?: string[];
  /** How many of its parts are not known, and may hold any field. */
  unknownParts: number;
  /** The tables or models whose rows it may be. Their fields are among the unknown parts. */
  rowsOf?: { ref: Ref; except?: string[] }[];
}

export const ITEM = '[]';

const MODEL_BASE = /^(BaseModel|SQLModel|Schema|TypedDict|Generic)$/;

/** Servers and clients often spell one field in two cases. */
export function plainField(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}

export function unionOf(shapes: readonly ReplyShape[]): ReplyShape {
  const parts = new Map<string, ReplyShape[]>();
  for (const { fields } of shapes) for (const [name, shape] of fields) addToList(parts, name, shape);
  return {
    fields: new Map(Array.from(parts, ([name, all]) => [name, unionOf(all)])),
    keys: shapes.flatMap(({ keys = [] }) => keys),
    unknownParts: shapes.reduce((sum, it) => sum + it.unknownParts, 0),
    rowsOf: shapes.flatMap(({ rowsOf = [] }) => rowsOf),
  };
}

export function listShape(item: ReplyShape): ReplyShape {
  return shapeWith([[ITEM, item]]);
}

export function rowShape(refs: readonly Ref[], except?: string[]): ReplyShape {
  return { ...shapeWith([], 1), rowsOf: refs.map((ref) => ({ ref, except })) };
}

export function shapeWith(fields: [name: string, shape: ReplyShape][], unknownParts = 0): ReplyShape {
  return { fields: new Map(fields.map(([name, shape]) => [plainField(name), shape])), unknownParts };
}

/** It has no key besides those that it lists. */
export function isClosed(object: ObjectValue): boolean {
  return object.get('\0') === undefined;
}

export function isModelBase({ parent }: ExternalValue): boolean {
  return MODEL_BASE.test(parent?.name ?? '');
}

/** The fields and properties of a class and its bases, each by its last declaration. */
export function membersOf(evaluator: Evaluator, instance: InstanceValue): { member: MemberFact; layer: Layer }[] {
  const all = [...layersOf(evaluator, instance)].flatMap((layer) =>
    layer.class.facts.members.map((member) => ({ member, layer })),
  );
  const data = all.filter(
    ({ member: { kind, decorators = [] }, layer }) =>
      kind !== 'method' || decorators.some((it) => layer.frame.file.lastNameOf(it) === 'computed_field'),
  );
  return [...new Map(data.toReversed().map((it) => [it.member.name, it])).values()];
}

/** Pydantic's `Field(...)`, as a member's default or in its annotation. */
export function fieldCallOf(evaluator: Evaluator, { value, type }: MemberFact, { frame }: Layer): Call | undefined {
  return markerOf(evaluator, { type, default: value }, frame, 'Field');
}

/** A field's own name, and those that it is given in JSON. */
export function namesOf(evaluator: Evaluator, member: MemberFact, layer: Layer): string[] {
  const field = fieldCallOf(evaluator, member, layer);
  return [
    member.name,
    ...['alias', 'serialization_alias', 'validation_alias']
      .map((it) => field?.argument(it))
      .flatMap((alias) => callNamed(alias, 'AliasChoices')?.args ?? [alias])
      .flatMap((it) => plainText(it) ?? []),
  ];
}
