export interface Token {
  /** A `body` is a dollar-quoted string. */
  kind: 'word' | 'quoted' | 'string' | 'body' | 'symbol' | 'comment';
  /** Without its quotes. */
  text: string;
  /** A word in upper case, a symbol itself, and empty for all else, so that a quoted name is never a keyword. */
  key: string;
  line: number;
}

const COMMON = String.raw`(\s+)|(--[^\n]*|\/\*[^]*?(?:\*\/|$)|(?<![^\n])#[^\n]*)|(\$(?:[A-Za-z_]\w*)?\$)`;
const NAMES = String.raw`("[^"]*(?:""[^"]*)*"|\x60[^\x60]*\x60|(?<![\w\])])\[[A-Za-z_][\w ]*\])|([\p{L}\p{N}_][\p{L}\p{M}\p{N}_$]*)|[^]`;
const ESCAPED = String.raw`'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'`;
const STANDARD = String.raw`[eE]${ESCAPED}|'[^']*(?:''[^']*)*'`;

/** A backslash escapes a quote only in MySQL and ClickHouse, which their backticks and engines give away. */
function patternFor(text: string): RegExp {
  const strings = /\bengine\s*=|\b(?:table|into|from|exists)\s+`/i.test(text) ? ESCAPED : STANDARD;
  return new RegExp(`${COMMON}|(${strings})|${NAMES}`, 'uy');
}

/** Splits SQL of any common dialect. It never fails: what it does not know is a symbol. */
export function tokenize(text: string, firstLine = 1): Token[] {
  const pattern = patternFor(text);
  const tokens: Token[] = [];
  let line = firstLine;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, space, comment, tag, string, quoted, word] = match;
    let raw = match[0];
    const bodyEnd = tag ? text.indexOf(tag, pattern.lastIndex) : -1;
    if (tag && bodyEnd >= 0) {
      raw = text.slice(pattern.lastIndex, bodyEnd);
      pattern.lastIndex = bodyEnd + tag.length;
      tokens.push({ kind: 'body', text: raw, key: '', line });
    } else if (comment) tokens.push({ kind: 'comment', text: raw, key: '', line });
    else if (string) tokens.push({ kind: 'string', text: raw.slice(raw.indexOf("'") + 1, -1), key: '', line });
    else if (quoted) tokens.push({ kind: 'quoted', text: raw.slice(1, -1).replaceAll('""', '"'), key: '', line });
    else if (!space) tokens.push({ kind: word ? 'word' : 'symbol', text: raw, key: raw.toUpperCase(), line });
    for (let at = raw.indexOf('\n'); at >= 0; at = raw.indexOf('\n', at + 1)) line++;
  }
  return tokens;
}

export function withoutComments(tokens: Token[]): Token[] {
  return tokens.filter(({ kind }) => kind !== 'comment');
}

/** A position in a list of tokens. */
export class Reader {
  constructor(
    readonly tokens: Token[],
    public at = 0,
  ) {}

  get done(): boolean {
    return this.at >= this.tokens.length;
  }

  get line(): number {
    return (this.tokens[this.at] ?? this.tokens.at(-1))?.line ?? 1;
  }

  key(ahead = 0): string {
    return this.tokens[this.at + ahead]?.key ?? '';
  }

  /** Passes these keywords if all of them come next. */
  take(...keys: string[]): boolean {
    if (!keys.every((key, ahead) => this.key(ahead) === key)) return false;
    this.at += keys.length;
    return true;
  }

  takeAny(...keys: string[]): boolean {
    return keys.some((key) => this.take(key));
  }

  /** SQLite takes a string where a name is due. */
  name(): string | undefined {
    const token = this.tokens[this.at];
    if (!token || token.kind === 'symbol' || token.kind === 'body') return undefined;
    this.at++;
    return token.text;
  }

  qualifiedName(): string | undefined {
    let name = this.name();
    while (name !== undefined && this.take('.')) name += `.${this.name() ?? ''}`;
    return name;
  }

  /** What stands between the parentheses that come next. */
  group(): Reader | undefined {
    if (!this.take('(')) return undefined;
    const start = this.at;
    for (let depth = 1; !this.done; this.at++) {
      if (this.key() === '(') depth++;
      else if (this.key() === ')' && --depth === 0) break;
    }
    return new Reader(this.tokens.slice(start, this.at++));
  }

  skip(): void {
    if (this.key() === '[') this.skipArray();
    else if (!this.group()) this.at++;
  }

  private skipArray(): void {
    this.at++;
    while (!this.done && !this.take(']')) this.skip();
  }

  /** The rest, split at the commas outside parentheses. */
  items(): Reader[] {
    const items: Reader[] = [];
    while (!this.done) {
      const start = this.at;
      while (!this.done && this.key() !== ',') this.skip();
      items.push(new Reader(this.tokens.slice(start, this.at++)));
    }
    return items;
  }

  /** The first name of each item between the parentheses that come next. */
  names(): string[] {
    return (this.group()?.items() ?? []).flatMap((item) => item.name() ?? []);
  }
}
