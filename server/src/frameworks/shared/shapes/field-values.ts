import type { MemberFact } from '../../../model/code-facts';
import { type Evaluator, externalBases, is, known, type Layer, layersOf, plainText, type Value } from '../../api';
import { callNamed } from '../values';
import { isClosed } from './shape';

/** What a field is held to: some texts, or any value of a type. */
export type FieldValues = string[] | 'string' | 'number' | 'boolean';

const LITERAL_TYPE = /^(?:Optional\[)?(?:\w+\.)?Literal\[((?:\s*(["'])[^"']*\2\s*,?)+\s*)\]\]?(?:\s*\|\s*None)?$/;

/** Only a literal is surely refused. */
export function refuses(values: FieldValues, given: Value): boolean {
  if (typeof given === 'object' || (typeof given === 'string' && plainText(given) === undefined)) return false;
  return Array.isArray(values) ? typeof given === 'string' && !values.includes(given) : typeof given !== values;
}

/** The items of a list, or the values of an enum. Undefined unless all are known texts. */
export function listedTexts(list: Value | undefined): string[] | undefined {
  if (is(list, 'object')) return isClosed(list) ? allTexts(list.keys().map((key) => list.get(key))) : undefined;
  return is(list, 'array') && list.rest === undefined ? allTexts(list.items) : undefined;
}

/** Django's choices, each a value alone or with its label. */
export function choicesIn(list: Value | undefined): string[] | undefined {
  const isWhole = is(list, 'array') && list.rest === undefined;
  // A named group has a list where a label would stand.
  const valueOf = (item: Value): Value | undefined =>
    is(item, 'array') && !is(item.items[1], 'array') ? item.items[0] : item;
  return isWhole ? allTexts(list.items.map(valueOf)) : undefined;
}

export function allTexts(values: readonly (Value | undefined)[]): string[] | undefined {
  const texts = values.flatMap((it) => (typeof it === 'string' ? (plainText(it) ?? []) : []));
  return texts.length > 0 && texts.length === values.length ? texts : undefined;
}

/** By class-validator's decorators. */
export function validatedValues(
  evaluator: Evaluator,
  { decorators = [] }: MemberFact,
  { frame }: Layer,
): FieldValues | undefined {
  const made = decorators.map((it) => evaluator.evaluate(it, frame));
  if (made.some((it) => callNamed(it, 'Transform', 'ValidateIf'))) return undefined;
  return listedTexts(
    made
      .map((it) => callNamed(it, 'IsIn', 'IsEnum'))
      .find(Boolean)
      ?.at(0),
  );
}

/** By a `Literal` or an enum as the type of a Python model's field. */
export function annotatedValues(
  evaluator: Evaluator,
  { type, typeText = '' }: MemberFact,
  { frame }: Layer,
): FieldValues | undefined {
  const literals = LITERAL_TYPE.exec(typeText)?.[1];
  if (literals) return Array.from(literals.matchAll(/["']([^"']*)["']/g), ([, text = '']) => text);
  const declared = known(evaluator.evaluate(type ?? null, frame));
  if (!is(declared, 'instance') || !externalBases(evaluator, declared).some((it) => it.package === 'enum'))
    return undefined;
  const [own] = layersOf(evaluator, declared);
  const { members } = declared.class.facts;
  // With `_missing_`, an enum takes other values too.
  if (!own || members.some(({ name }) => name === '_missing_')) return undefined;
  const fields = members.filter(({ kind }) => kind === 'field');
  return allTexts(fields.map(({ value }) => evaluator.evaluate(value ?? null, own.frame)));
}
