/** One line of a block: a field or a block attribute. Parentheses may carry it over several lines. */
export interface Entry {
  line: number;
  /** Strings keep their quotes. */
  tokens: string[];
}

/** `model User { ... }`, and likewise `view`, `enum`, `type`, `datasource` and `generator`. Of `model mixin Stamps`, the keyword is `mixin`. */
export interface Block {
  keyword: string;
  name: string;
  line: number;
  endLine: number;
  doc: string;
  entries: Entry[];
}

const TOKEN = /\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\.)*"|@{0,2}[\p{L}\p{M}\p{N}_.-]+|\n|\S/gu;

/** Splits a schema into its blocks. After a syntax error it goes on with the next block. */
export function readBlocks(text: string): { blocks: Block[]; errorLine?: number } {
  const blocks: Block[] = [];
  let errorLine: number | undefined;
  let open: Block | undefined;
  let entry: Entry = { line: 1, tokens: [] };
  let doc: string[] = [];
  let line = 1;
  let depth = 0;
  let isInNamespace = false;

  const endEntry = (): void => {
    if (entry.tokens.length === 0) return;
    if (open) open.entries.push(entry);
    else errorLine ??= entry.line;
    entry = { line, tokens: [] };
    doc = [];
  };

  for (const [token] of text.matchAll(TOKEN)) {
    if (token === '\n') {
      if (depth <= 0) endEntry();
      line++;
    } else if (token.startsWith('///')) doc.push(token.slice(3).trim());
    else if (token.startsWith('//') || token.startsWith('/*')) line += token.split('\n').length - 1;
    else if (token === '{' && !open && entry.tokens[0] === 'namespace') {
      isInNamespace = true;
      entry = { line, tokens: [] };
    } else if (token === '}' && !open && isInNamespace) isInNamespace = false;
    else if (token === '{') {
      if (open) errorLine ??= line;
      const [keyword = '', name = ''] = entry.tokens.slice(-2);
      open = { keyword, name, line, endLine: line, doc: doc.join('\n'), entries: [] };
      blocks.push(open);
      entry = { line, tokens: [] };
      depth = 0;
    } else if (token === '}') {
      endEntry();
      if (!open || depth !== 0) errorLine ??= line;
      if (open) open.endLine = line;
      open = undefined;
      doc = [];
      depth = 0;
    } else {
      if (entry.tokens.length === 0) entry.line = line;
      entry.tokens.push(token);
      if (token === '(' || token === '[') depth++;
      if (token === ')' || token === ']') depth--;
    }
  }
  endEntry();
  if (open) errorLine ??= open.line;
  return errorLine === undefined ? { blocks } : { blocks, errorLine };
}
