import { is, optionsOf, type Value } from './values';

// Private-use characters mark a hole in a string, with the name of its environment variable, if any, between them.
const HOLE_START = '\uE000';
const HOLE_END = '\uE001';
const MAX_TEXT = 40_000;
const MAX_ALTERNATIVES = 8;

export const HOLE = HOLE_START + HOLE_END;

export function holeFor(env: string): string {
  return HOLE_START + env + HOLE_END;
}

export function hasHoles(text: string): boolean {
  return text.includes(HOLE_START);
}

/** Replaces each hole; `env` is the environment variable that would fill it, or empty. */
export function fillHoles(text: string, fill: (env: string, offset: number) => string): string {
  return text.replace(/\uE000([^\uE001]*)\uE001/g, (_hole, env: string, offset: number) => fill(env, offset));
}

/** The text before the first hole. */
export function knownPrefix(text: string): string {
  const hole = text.indexOf(HOLE_START);
  return hole < 0 ? text : text.slice(0, hole);
}

/** Every text that a value may read as inside a template. */
export function textsOf(value: Value | undefined): string[] {
  const options = optionsOf(value ?? null).filter((option) => option !== null);
  if (options.length === 0) return [HOLE];
  if (options.length > MAX_ALTERNATIVES)
    return options.every((it) => typeof it === 'string') ? inBrief(options) : [HOLE];
  const texts = options.map((option) => {
    if (typeof option !== 'object') return String(option);
    return is(option, 'unknown') && option.env ? holeFor(option.env) : HOLE;
  });
  return texts.length === 1 ? texts : [...new Set(texts)];
}

/**
 * Stands for too many texts, as when each of several conditions appends a clause: how they all begin, and of a statement
 * also the longest, which names every column.
 */
function inBrief(texts: readonly string[]): string[] {
  const longest = texts.reduce((a, b) => (b.length > a.length ? b : a));
  let length = 0;
  while (length < longest.length && texts.every((it) => it[length] === longest[length])) length++;
  const beginning = longest.slice(0, length).replace(/\uE000[^\uE001]*$/, '');
  return /\s/.test(beginning) ? [beginning + HOLE, longest] : [beginning + HOLE];
}

/** The value's text, if it is certain and whole. */
export function plainText(value: Value | undefined): string | undefined {
  return typeof value === 'string' && !hasHoles(value) ? value : undefined;
}

/** Every text that the parts may give when joined. A part that would make too many becomes a hole. */
export function joinTexts(parts: readonly Value[], separator = ''): string[] {
  let joined = [''];
  parts.forEach((part, position) => {
    const all = textsOf(part);
    if (joined.length * all.length > MAX_ALTERNATIVES && all.length < joined.length) joined = inBrief(joined);
    const texts = joined.length * all.length > MAX_ALTERNATIVES ? inBrief(all) : all;
    const glue = position === 0 ? '' : separator;
    joined = joined.flatMap((head) => texts.map((text) => (head.length > MAX_TEXT ? head : head + glue + text)));
  });
  return joined;
}
