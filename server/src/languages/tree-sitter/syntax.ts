import type { Language, Tree } from '@vscode/tree-sitter-wasm';
import type { Span } from '../fingerprint';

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

/** What a copy leaves out, by the types of nodes. */
export interface TreeShape {
  layout?: ReadonlySet<string>;
  /** Nodes that only group their one child. */
  wrappers?: ReadonlySet<string>;
  /** Nodes that are copied without their children. */
  leaves?: ReadonlySet<string>;
}

export function copyTree(tree: Tree, language: Language, { layout, wrappers, leaves }: TreeShape): Syntax {
  const cursor = tree.walk();
  const named: boolean[] = [];
  const read = (): Syntax | undefined => {
    const id = cursor.nodeTypeId;
    const type = language.types[id] ?? 'ERROR';
    if (layout?.has(type)) return undefined;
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
      if (node?.named && !leaves?.has(node.type) && cursor.gotoFirstChild()) {
        open.push(node);
        continue;
      }
      for (;;) {
        const parent = open.at(-1);
        if (!parent) return node as Syntax;
        if (node) parent.children.push(unwrapped(node, wrappers));
        if (cursor.gotoNextSibling()) break;
        cursor.gotoParent();
        node = open.pop();
      }
    }
  } finally {
    cursor.delete();
  }
}

function unwrapped(node: Syntax, wrappers: TreeShape['wrappers']): Syntax {
  const only = node.children.length === 1 && wrappers?.has(node.type) ? node.children[0] : undefined;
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

export function firstErrorLine(tree: Tree): number | undefined {
  if (!tree.rootNode.hasError) return undefined;
  for (let node = tree.rootNode; ;) {
    const inner = node.isError ? undefined : node.children.find((it) => it?.hasError || it?.isMissing);
    if (!inner) return node.startPosition.row + 1;
    node = inner;
  }
}

export function spanOf(node: Syntax): Span {
  return { start: node.firstToken, end: node.endToken };
}

/** The first node of a type, at or below `node`. */
export function firstOfType(node: Syntax | undefined, type: string): Syntax | undefined {
  if (!node || node.type === type) return node;
  return node.children.map((it) => firstOfType(it, type)).find(Boolean);
}
