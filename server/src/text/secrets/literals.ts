/** A stretch of text, by offset. */
export interface TextRange {
  start: number;
  end: number;
}

/** The inside of a string literal. `isValue` says that the expression around it can evaluate to this very text. */
export interface Literal extends TextRange {
  isValue: boolean;
}

const MAX_TOKENS = 80;
const MAX_LITERAL = 8000;
/** In a JSON log the quotes are escaped. */
const OPENING_QUOTE = /(?:[bruf]{1,2}|@)?(\\?)("""|'''|["'`])/iy;
const TOKEN = /[ \t]+|\n|[\w$.]+|=>|={1,3}|!==?|\|\||\?\?|[^]/y;
const CONTINUED_LINE = /\s{0,200}(?:[.?:+]|\|\|)/y;

const OPERATOR_WORD = /^(?:or|and|if|else|not|is|in|as|await|new)$/;
const YIELDS_NEXT = /^(?:|\|\||\?\?|\?|:|\+|=|or|else|\\)$/;
const DEFAULT_OR_WRAPPER =
  /(?:default\w*["']?\s*[=:(]|(?:Secret\w*|\bField|Buffer\.from|String::from|b64decode|\batob|\bencode)\()\s*$/i;
const LOOKUP_FALLBACK = /(?:get|env|config)\w*\(\s*["'][^"'\n]*["']\s*,\s*$/i;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The literal that opens at an offset, in the quoting of any common language, and where the text goes on. */
export function literalAt(text: string, at: number): (TextRange & { after: number }) | undefined {
  const opening = matchAt(OPENING_QUOTE, text, at);
  if (!opening) return undefined;
  const [whole, escape = '', quote = ''] = opening;
  const start = at + whole.length;
  const closing = escape + quote;
  for (let end = start; end < Math.min(text.length, start + MAX_LITERAL); end++) {
    if (text.startsWith(closing, end)) return { start, end, after: end + closing.length };
    if (text[end] === '\n' && quote.length === 1) break;
    if (text[end] === '\\') end++;
  }
  return undefined;
}

/**
 * The string literals of the expression that starts at an offset. It knows brackets and operators, and no grammar,
 * since pasted text comes in any language. With `mayBeTyped` a type and `=` may come first.
 */
export function literalsOfExpression(text: string, from: number, mayBeTyped: boolean): Literal[] {
  const literals: Literal[] = [];
  /** For each open bracket, whether it only groups. */
  const brackets: boolean[] = [];
  let previous = '';
  let followsOperand = false;
  for (let at = from, count = 0; at < text.length && count < MAX_TOKENS; count++) {
    const literal = literalAt(text, at);
    if (literal) {
      const before = text.slice(Math.max(from, at - 120), at);
      const isOutermost = brackets.every(Boolean) && (YIELDS_NEXT.test(previous) || previous === '(');
      const isValue = isOutermost || DEFAULT_OR_WRAPPER.test(before) || LOOKUP_FALLBACK.test(before);
      literals.push({ start: literal.start, end: literal.end, isValue });
      [at, previous, followsOperand] = [literal.after, isOutermost ? '+' : '"', true];
      continue;
    }
    const token = matchAt(TOKEN, text, at)?.[0] ?? '';
    at += token.length;
    const isInside = brackets.length > 0;
    if (token === '\n' && !isInside && followsOperand && !matchAt(CONTINUED_LINE, text, at)) break;
    if (token.trim() === '') continue;
    // A function's body is not the value, and an unmatched quote ends the text that the name stood in.
    if (/^(?:=>|function|lambda|["'`])$/.test(token)) break;

    const isOperand = /^[\w$]/.test(token) && !OPERATOR_WORD.test(token);
    const startsAnother = (isOperand && followsOperand) || token === ',' || token === ';';
    const assignsAnother = token === '=' && (!mayBeTyped || literals.length > 0);
    if (!isInside && (startsAnother || assignsAnother)) break;
    if ('([{'.includes(token)) brackets.push(token === '(' && !followsOperand);
    const closes = ')]}'.includes(token);
    if (closes && brackets.pop() === undefined) break;
    [previous, followsOperand] = [token, isOperand || closes || /^[.>!]\w*/.test(token)];
  }
  return literals;
}
