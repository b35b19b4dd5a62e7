import { plainField, type ReplyShape } from '../frameworks/shared/shapes/shape';

/** The names, anywhere in a shape, that the other shape does not have in the same place. */
export function lostNames(old: ReplyShape, now: ReplyShape | undefined): string[] {
  return [...old.fields].flatMap(([name, inner]) => [
    ...(now?.fields.has(name) ? [] : [name]),
    ...lostNames(inner, now?.fields.get(name)),
  ]);
}

/** The outermost of those, but for any that an unknown part may hold. */
export function surelyLostNames(old: ReplyShape, now: ReplyShape): string[] {
  return [...old.fields].flatMap(([name, inner]) => {
    const kept = now.fields.get(name);
    if (kept) return surelyLostNames(inner, kept);
    return now.unknownParts === 0 ? name : [];
  });
}

/** The names, anywhere in a shape, whose key has changed from one case to another. */
export function respelledNames(old: ReplyShape, now: ReplyShape): string[] {
  const own = (old.keys ?? []).filter((key) => isRespelled(key, old, now)).map(plainField);
  const inner = [...old.fields].flatMap(([name, was]) => {
    const kept = now.fields.get(name);
    return kept ? respelledNames(was, kept) : [];
  });
  return [...own, ...inner];
}

/** Whoever reads `user_name` as the server wrote it converts no keys, and so misses `userName`. */
export function isRespelled(key: string, { keys: had = [] }: ReplyShape, { keys: has = [] }: ReplyShape): boolean {
  // A row that is spread in gives its keys in the plain form, which says nothing of their case.
  const isOtherCase = (it: string): boolean => plainField(it) === plainField(key) && it !== plainField(it);
  return had.includes(key) && !has.includes(key) && has.some(isOtherCase);
}

/** How many steps of a read a shape has. */
export function knownLength(fields: readonly string[], shape: ReplyShape): number {
  const inner = shape.fields.get(plainField(fields[0] ?? ''));
  return inner ? 1 + knownLength(fields.slice(1), inner) : 0;
}

export function isPartlyUnknown({ fields, unknownParts }: ReplyShape): boolean {
  return unknownParts > 0 || [...fields.values()].some(isPartlyUnknown);
}

/** At any depth. */
export function hasFieldNamed({ fields }: ReplyShape, name: string): boolean {
  return fields.has(name) || [...fields.values()].some((inner) => hasFieldNamed(inner, name));
}
