import type { Syntax, TreeShape } from '../tree-sitter/syntax';

export const TREE_SHAPE: TreeShape = {
  layout: new Set(['comment', 'line_continuation', ',', '(', ')', ';']),
  wrappers: new Set(['parenthesized_expression', 'type', 'as_pattern_target']),
  leaves: new Set(['identifier', 'string_content']),
};

export function isString(node: Syntax | undefined): boolean {
  return node?.type === 'string' || node?.type === 'concatenated_string';
}

/** A string that stands as a statement: a docstring, or text used as a comment. */
export function bareString(statement: Syntax | undefined): Syntax | undefined {
  const only = statement?.type === 'expression_statement' ? statement.children[0] : undefined;
  return isString(only) ? only : undefined;
}
