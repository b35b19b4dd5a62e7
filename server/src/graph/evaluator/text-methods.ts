import type { Call } from './call';
import { replacedByPattern, testPattern } from './patterns';
import { HOLE, hasHoles, joinTexts, knownPrefix, plainText, textsOf } from './text';
import { arrayOf, choice, is, UNKNOWN, type Value } from './values';

/** The methods of JavaScript's and Python's strings that paths and names are built with. */
export function textMethod(text: string, name: string, call: Call): Value {
  const first = plainText(call.at(0));
  switch (name) {
    case 'toString':
    case 'valueOf':
    case 'normalize':
      return text;
    case 'toLowerCase':
    case 'lower':
      return text.replace(/[^\uE000\uE001]+(?=\uE000|$)/g, (part) => part.toLowerCase());
    case 'toUpperCase':
    case 'upper':
      return text.toUpperCase();
    case 'trim':
      return text.trim();
    case 'trimStart':
      return text.trimStart();
    case 'trimEnd':
      return text.trimEnd();
    case 'strip':
    case 'lstrip':
    case 'rstrip':
      return strip(text, first ?? ' \n\t', name !== 'rstrip', name !== 'lstrip');
    case 'removeprefix':
      return first && text.startsWith(first) ? text.slice(first.length) : text;
    case 'removesuffix':
      return first && text.endsWith(first) ? text.slice(0, -first.length) : text;
    case 'startsWith':
    case 'startswith': {
      const prefix = knownPrefix(text);
      return first === undefined || (hasHoles(text) && first.length > prefix.length && first.startsWith(prefix))
        ? UNKNOWN
        : prefix.startsWith(first);
    }
    case 'endsWith':
    case 'endswith':
      return first === undefined || text.endsWith(HOLE.slice(-1)) ? UNKNOWN : text.endsWith(first);
    case 'includes':
      return first === undefined ? UNKNOWN : text.includes(first) || (hasHoles(text) ? UNKNOWN : false);
    case 'match':
      return testPattern(call.at(0), text);
    case 'concat':
      return choice(joinTexts([text, ...call.args]));
    case 'join': {
      const list = call.at(0);
      return is(list, 'array') && list.rest === undefined ? choice(joinTexts(list.items, text)) : HOLE;
    }
    case 'split':
      return first === undefined ? UNKNOWN : arrayOf(text.split(first));
    case 'replace':
    case 'replaceAll': {
      // In a path with holes a pattern mostly trims slashes, which matching ignores anyway.
      if (first === undefined) return (hasHoles(text) ? undefined : replacedByPattern(text, call)) ?? text;
      const [replacement = HOLE] = textsOf(call.at(1));
      const isAll = name === 'replaceAll' || call.file.semantics.replacesAll;
      return isAll ? text.replaceAll(first, () => replacement) : text.replace(first, () => replacement);
    }
    case 'format':
      return format(text, call);
    case 'indexOf':
    case 'lastIndexOf':
      return first === undefined || hasHoles(text) || call.count > 1 ? UNKNOWN : text[name](first);
    case 'substr':
    case 'slice':
    case 'substring': {
      const [start, end] = call.args;
      if (name === 'substr' && start !== 0 && end !== undefined) return UNKNOWN;
      const isSafe =
        typeof start === 'number' &&
        (hasHoles(text)
          ? end === undefined && start >= 0 && start <= knownPrefix(text).length
          : end === undefined || typeof end === 'number');
      if (isSafe) return text.slice(start, end as number | undefined);
      // It drops the comma or the slash that a loop left at the end.
      const trimmed = text.replace(/[,/&\s]+$/, '');
      const mayTrim = start === 0 && name === 'slice' && (typeof end !== 'number' || end < 0);
      return mayTrim && (hasHoles(text) || trimmed !== text) ? trimmed : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

function strip(text: string, characters: string, left: boolean, right: boolean): string {
  let [start, end] = [0, text.length];
  if (left) while (start < end && characters.includes(text.charAt(start))) start++;
  if (right) while (end > start && characters.includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

function format(text: string, call: Call): string {
  let next = 0;
  return text.replace(/\{(\w*)[^{}]*\}/g, (_field, name: string) => {
    const value = /^\d*$/.test(name) ? call.at(name ? Number(name) : next++) : call.argument(name);
    const texts = textsOf(value);
    return texts.length === 1 ? (texts[0] as string) : HOLE;
  });
}
