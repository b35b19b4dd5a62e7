import type { Language, Tree } from '@vscode/tree-sitter-wasm';

/** A plain copy of one of tree-sitter's nodes, each of whose properties costs a call into WebAssembly. */
export interface Syntax {
  type: string;
  /** The part that it plays in its parent: `left`, `body`. */
  field: string | null;
  named: boolean;
  start: number;
  end: number;
  children: Syntax[];
  /** Its span in the file's token stream, once that is filled. */
  firstToken: number;
  endToken: number;
}

const LAYOUT = new Set(['comment', 'line_continuation', ',', '(', ')', ';']);
/** Nodes that only group their one child. */
const WRAPPERS = new Set(['parenthesized_expression', 'type', 'as_pattern_target']);
const LEAVES = new Set(['identifier', 'string_content']);

/** Copies a tree without its layout: comments, commas and parentheses. */
export function copyTree(tree: Tree, language: Language): Syntax {
  const cursor = tree.walk();
  const named: boolean[] = [];
  const read = (): Syntax | undefined => {
    const id = cursor.nodeTypeId;
    const type = language.types[id] ?? 'ERROR';
    if (LAYOUT.has(type)) return undefined;
    return {
      type,
      field: cursor.currentFieldName,
      named: (named[id] ??= cursor.nodeIsNamed),
      start: cursor.startIndex,
      end: cursor.endIndex,
      children: [],
      firstToken: 0,
      endToken: 0,
    };
  };
  try {
    const open: Syntax[] = [];
    for (let node = read(); ; node = read()) {
      if (node?.named && !LEAVES.has(node.type) && cursor.gotoFirstChild()) {
        open.push(node);
        continue;
      }
      for (;;) {
        const parent = open.at(-1);
        if (!parent) return node as Syntax;
        if (node) parent.children.push(unwrapped(node));
        if (cursor.gotoNextSibling()) break;
        cursor.gotoParent();
        node = open.pop();
      }
    }
  } finally {
    cursor.delete();
  }
}

function unwrapped(node: Syntax): Syntax {
  const only = node.children.length === 1 && WRAPPERS.has(node.type) ? node.children[0] : undefined;
  if (only) only.field = node.field;
  return only ?? node;
}

export function child(node: Syntax | undefined, field: string): Syntax | undefined {
  return node?.children.find((it) => it.field === field);
}

export function childrenIn(node: Syntax, field: string): Syntax[] {
  return node.children.filter((it) => it.field === field);
}

export function parts(node: Syntax | undefined): Syntax[] {
  return node?.children.filter((it) => it.named) ?? [];
}

export function isString(node: Syntax | undefined): boolean {
  return node?.type === 'string' || node?.type === 'concatenated_string';
}

/** A string that stands as a statement: a docstring, or text used as a comment. */
export function bareString(statement: Syntax | undefined): Syntax | undefined {
  const only = statement?.type === 'expression_statement' ? statement.children[0] : undefined;
  return isString(only) ? only : undefined;
}

export function firstErrorLine(tree: Tree): number | undefined {
  if (!tree.rootNode.hasError) return undefined;
  for (let node = tree.rootNode; ;) {
    const inner = node.isError ? undefined : node.children.find((it) => it?.hasError || it?.isMissing);
    if (!inner) return node.startPosition.row + 1;
    node = inner;
  }
}
