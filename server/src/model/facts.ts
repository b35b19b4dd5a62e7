import type { CodeFacts } from './code-facts';
import type { SchemaFacts } from './schema-facts';

export type SymbolKind =
  | 'module'
  | 'function'
  | 'class'
  | 'method'
  | 'property'
  | 'interface'
  | 'type'
  | 'enum'
  | 'namespace'
  | 'constant'
  | 'variable'
  | 'handler';

export interface SymbolFact {
  /** Unqualified. An inline handler is named for the call that takes it: `router.get(/users)`. */
  name: string;
  /** Unique in its file: `Cart.total`, and `Cart.total~2` for a second declaration. */
  qualifiedName: string;
  kind: SymbolKind;
  /** The qualified name of the symbol that contains it. */
  parent?: string;
  line: number;
  endLine: number;
  /** One line, without the body, with secrets redacted. */
  signature: string;
  doc?: string;
  exported?: true;
  /** Of its syntax: layout, quotes, semicolons and comments play no part. */
  fingerprint: string;
  /** The same without its own name and without `export`, to recognize it after a rename or a move. */
  shape: string;
}

/** What a file declares. */
export interface Outline {
  symbols: SymbolFact[];
  /** Of the whole file's syntax, or of its text where we have no parser. */
  fingerprint: string;
  /** What `fingerprint` was before the file's language had a parser. Records of that time are held to it. */
  textFingerprint?: string;
  /** The first syntax error's line. While there is one, a missing or changed symbol proves nothing. */
  errorLine?: number;
}

/** All that is known from one file's text alone. */
export interface FileFacts {
  outline: Outline;
  code?: CodeFacts;
  schema?: SchemaFacts;
}

export interface ParseOptions {
  /** Adds `CodeFacts.details`. All other facts stay as they are without it. */
  withDetails?: boolean;
}

/** Turns text into facts, and knows no framework. */
export interface Parser {
  /** It keeps the time limit itself. Stopping WebAssembly from outside would leave its memory broken. */
  keepsTime?: true;
  /** `text` is decoded, with `\n` line ends. It may throw; the file is then skipped with the reason. */
  parse(path: string, text: string, options?: ParseOptions): FileFacts;
}
