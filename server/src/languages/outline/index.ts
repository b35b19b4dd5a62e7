import type { SymbolKind } from '../../model/facts';
import type { Language } from '../language';
import type { Syntax } from '../tree-sitter/syntax';

/** What it takes to read a language's outline off its tree-sitter grammar. */
export interface OutlineRules {
  /** The grammar's name, where that is not the language's. */
  grammar?: string;
  /** By the type of node. A function inside a type is a method. */
  declarations: Record<string, SymbolKind | 'constructor' | ((node: Syntax) => SymbolKind | undefined)>;
  /** The type that a declaration, or all that a block declares, belongs to although it stands outside it. */
  ownerOf?(node: Syntax): Syntax | undefined;
  /** Nodes that belong to the one declaration inside them, such as Go's `type ...`. */
  wrappers?: string[];
  /** Nodes that belong to the declaration after them, such as Rust's attributes. */
  prefixes?: string[];
  /** `head` is the declaration's text before its name. */
  isExported(name: string, head: string): boolean;
}

/** A language of which symbols and fingerprints are read, and no calls. */
export function outlineLanguage(language: Omit<Language, 'loadParser'>, rules: OutlineRules): Language {
  return { ...language, loadParser: async () => (await import('./parser')).loadParser(language.name, rules) };
}
