import type { Expr, Property } from '../../model/code-facts';
import type { Syntax } from '../tree-sitter/syntax';

const ESCAPES: Record<string, string> = { '\n': '', n: '\n', t: '\t', r: '\r', '\\': '\\', "'": "'", '"': '"' };

function decode(raw: string, prefix: string): string {
  const text = /[ft]/i.test(prefix) ? raw.replace(/([{}])\1/g, '$1') : raw;
  if (/r/i.test(prefix)) return text;
  return text.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi,
    (escape, byte?: string, unit?: string, letter = '') => {
      const code = byte ?? unit;
      return code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter as string] ?? escape);
    },
  );
}

/** A string's text and its interpolations, in order. Adjacent literals are one string. */
export function stringParts(node: Syntax, source: string): (string | Syntax)[] {
  const found: (string | Syntax)[] = [];
  let prefix = '';
  for (const part of node.type === 'string' ? node.children : node.children.flatMap((it) => it.children)) {
    const raw = source.slice(part.start, part.end);
    if (part.type === 'string_start') prefix = raw;
    else if (part.type === 'interpolation') found.push(part);
    else if (part.type === 'string_content') {
      const before = typeof found.at(-1) === 'string' ? (found.pop() as string) : '';
      found.push(before + decode(raw, prefix));
    }
  }
  return found;
}

export function plainString(node: Syntax, source: string): string {
  return stringParts(node, source)
    .filter((part) => typeof part === 'string')
    .join('');
}

function fill(format: string, placeholder: RegExp, value: (match: RegExpMatchArray) => Expr): Expr {
  const pieces: Expr[] = [];
  let end = 0;
  for (const match of format.matchAll(placeholder)) {
    pieces.push(format.slice(end, match.index), value(match));
    end = match.index + match[0].length;
  }
  return { kind: 'template', parts: [...pieces, format.slice(end)].filter((piece) => piece !== '') };
}

/** `"a/%s" % value`. */
export function percentFormat(format: string, values: Expr): Expr {
  const items = typeof values === 'object' && values?.kind === 'array' ? values.items : [values];
  let next = 0;
  return fill(format, /%(?:%|(?:\((\w+)\))?[-#+ \d.]*[a-z])/gi, ([whole, name]) => {
    if (whole === '%%') return '%';
    return name ? { kind: 'index', object: values, key: name } : (items[next++] ?? null);
  });
}

/** `"a/{}".format(value)`. */
export function braceFormat(format: string, args: Expr[], keywords: Property[]): Expr {
  let next = 0;
  return fill(format, /([{}])\1|\{([^{}!:]*)[^{}]*\}/g, ([, brace, name = '']) => {
    if (brace) return brace;
    if (/^\d*$/.test(name)) return args[name ? Number(name) : next++] ?? null;
    return keywords.find(([key]) => key === name)?.[1] ?? null;
  });
}
