import type { Expr } from '../../model/code-facts';
import { looksSecret } from '../../text/redact';
import { ts } from './compiler';
import type { Walk } from './walk';

const MAX_TEXT = 20_000;
/** Longer literals are data, not structure; the rest of them reads as unknown. */
export const MAX_LITERAL_ITEMS = 1000;

export function textExpr(text: string, target?: string): Expr {
  return text.length > MAX_TEXT || looksSecret(text, target) ? null : text;
}

export function templateExpr(walk: Walk, node: ts.TemplateLiteral, target?: string): Expr {
  if (!ts.isTemplateExpression(node)) return textExpr(node.text, target);
  const parts = [textExpr(node.head.text, target)];
  for (const span of node.templateSpans)
    parts.push(walk.expression(span.expression), textExpr(span.literal.text, target));
  return { kind: 'template', parts: parts.filter((part, index) => part !== '' || index === 0) };
}
