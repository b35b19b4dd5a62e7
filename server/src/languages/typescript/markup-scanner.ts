/** Vue and Angular put code between double braces and in marked attributes; Svelte and Astro between single ones. */
export type Dialect = 'vue' | 'braces' | 'html';

/** A piece of script inside markup. */
export interface Snippet {
  code: string;
  offset: number;
  /** The variables that it declares, as a list of patterns. The first is its value, or in a loop each item of that. */
  declares?: { patterns: string; isLoop: boolean };
}

export interface Attribute {
  name: string;
  /** Null stands for what a server's template fills in. */
  parts: (string | Snippet | null)[];
}

export interface Tag {
  name: string;
  attributes: Attribute[];
  offset: number;
}

const NEXT = /<!--[^]*?(?:-->|$)|<(script|style)\b[^]*?(?:<\/\1\s*>|$)|<([A-Za-z][\w.:-]*)|\{|@(?:if|for|switch) *\(/gi;
const ATTRIBUTE = /\s*([^\s=>"'{]+)(\s*=\s*)?/y;
const BOUND_NAME = /^(?:v-bind:|:|\[(?:attr\.)?)([\w-]+)/;
const CODE_NAME = /^(?:v-(?!slot)|x-|[@(*[]|on[a-z]+$)/;
const EJS_TAG = /<%[^]*?%>/g;
/** What a block or a loop puts around its expression. */
const BLOCK_HEAD = /^\s*(?:[#:@](?:else if|\w+)|\.\.\.)|^\s*(?:let\s+)?(?:\(([^)]*)\)|(\{[^}]*\}|\w+))\s+(?:in|of)\s/;
const BLOCK_TAIL = /\s(?:as|then)\s([^(]*)[^]*$/;
/** Angular's `user$ | async as user`, and `@if (user(); as user)`. */
const ASYNC_PIPE = /\|\s*async\b(?:\s+as\s+(\w+))?|;\s*as\s+(\w+)/;

/** The opening tags and the pieces of script in a template, in order. Comments, scripts and styles are passed over. */
export function* scanMarkup(text: string, dialect: Dialect): Generator<Tag | Snippet> {
  const next = new RegExp(NEXT);
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const { 0: found, 2: name, index } = match;
    if (name !== undefined) {
      const { attributes, end } = readAttributes(text, next.lastIndex, dialect);
      next.lastIndex = end;
      yield { name, attributes, offset: index };
    } else if (found.startsWith('@') && dialect === 'html') {
      const start = next.lastIndex;
      yield snippetOf(text.slice(start, closingOf(text, start - 1, '()')), start);
    } else if (found === '{' && (dialect === 'braces' || text[index + 1] === '{')) {
      const braces = dialect === 'braces' ? 1 : 2;
      const end = closingOf(text, index, '{}');
      next.lastIndex = end;
      if (!'/#'.includes(text.charAt(index + braces)) || /^#(?:if|each|await|key)/.test(text.slice(index + 1, end)))
        yield snippetOf(text.slice(index + braces, end + 1 - braces), index + braces);
    }
  }
}

function snippetOf(code: string, offset: number): Snippet {
  const [head = '', inParentheses, items = inParentheses] = BLOCK_HEAD.exec(code) ?? [];
  const rest = code.slice(head.length);
  const tail = head.includes('#') ? BLOCK_TAIL : ASYNC_PIPE;
  const [, alias, otherAlias = alias] = tail.exec(rest) ?? [];
  const patterns = items ?? otherAlias;
  const declares =
    patterns === undefined ? undefined : { patterns, isLoop: items !== undefined || head.includes('each') };
  return { code: rest.replace(tail, ''), offset: offset + head.length, declares };
}

const MAX_SNIPPET = 20_000;

/** Where the bracket at `start` closes. One that never does is taken for text. */
function closingOf(text: string, start: number, [open, close]: string): number {
  const limit = Math.min(text.length, start + MAX_SNIPPET);
  for (let at = start, depth = 0; at < limit; at++) {
    if (text[at] === open) depth++;
    else if (text[at] === close && --depth === 0) return at;
  }
  return start + 1;
}

function readAttributes(text: string, start: number, dialect: Dialect): { attributes: Attribute[]; end: number } {
  const attributes: Attribute[] = [];
  let at = start;
  while (at < text.length && text[at] !== '>') {
    ATTRIBUTE.lastIndex = at;
    const [head = '', name = '', equals] = ATTRIBUTE.exec(text) ?? [];
    at += head.length;
    // Without a name it is Svelte's `{value}`, or a server's template tag.
    if (equals === undefined && (head !== '' || text[at] !== '{')) {
      if (head === '') at++;
      else attributes.push({ name, parts: directiveOf(name, at, dialect) });
      continue;
    }
    const isQuoted = text[at] === '"' || text[at] === "'";
    const end = endOfValue(text, at, dialect);
    const offset = at + Number(isQuoted);
    const written = text.slice(offset, end - Number(isQuoted));
    const shorthand = name === '' && dialect === 'braces' ? /^\{(\w+)\}/.exec(written)?.[1] : undefined;
    const attribute = attributeOf(shorthand ?? name, written, offset, dialect);
    attributes.push({ ...attribute, parts: [...directiveOf(name, at, dialect), ...attribute.parts] });
    at = Math.max(end, at + 1);
  }
  return { attributes, end: at };
}

/** Svelte calls the function that `use:tip` or `transition:fade` names. */
function directiveOf(attribute: string, offset: number, dialect: Dialect): Snippet[] {
  const name = dialect === 'braces' ? /^(?:use|transition|in|out|animate):([\w$.]+)/.exec(attribute)?.[1] : undefined;
  return name === undefined ? [] : [{ code: name, offset }];
}

function endOfValue(text: string, start: number, dialect: Dialect): number {
  const quote = /["']/.exec(text.charAt(start))?.[0];
  for (let at = start + (quote ? 1 : 0); at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '{' && dialect !== 'vue') at = closingOf(text, at, '{}');
    else if (dialect === 'html' && text.startsWith('<%', at)) at = Math.max(at, text.indexOf('%>', at) + 1);
    else if (character === quote) return at + 1;
    else if (!quote && /[\s>]/.test(character)) return at;
  }
  return text.length;
}

function attributeOf(name: string, written: string, offset: number, dialect: Dialect): Attribute {
  const bound = BOUND_NAME.exec(name)?.[1];
  if (dialect !== 'braces' && (bound !== undefined || CODE_NAME.test(name)))
    return { name: bound ?? name, parts: [snippetOf(written, offset)] };
  const value = dialect === 'html' ? written.replace(EJS_TAG, '{}') : written;
  const parts: Attribute['parts'] = [];
  let end = 0;
  for (let at = dialect === 'vue' ? -1 : value.indexOf('{'); at >= 0; at = value.indexOf('{', end)) {
    const close = closingOf(value, at, '{}');
    parts.push(
      value.slice(end, at),
      dialect === 'braces' ? snippetOf(value.slice(at + 1, close), offset + at + 1) : null,
    );
    end = close + 1;
  }
  return { name, parts: [...parts, value.slice(end)].filter((part) => part !== '') };
}
