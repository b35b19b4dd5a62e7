import type { Expr } from '../../model/code-facts';
import { ts } from './compiler';
import { textExpr } from './literals';
import { MarkupWalk } from './markup';
import type { Walk } from './walk';

const SENDS_REQUEST = /\bhx-(get|post|put|patch|delete)=|<form\s/;

export function templateExpr(walk: Walk, node: ts.TemplateLiteral, target?: string): Expr {
  readPage(walk, node);
  if (!ts.isTemplateExpression(node)) return textExpr(node.text, target);
  const parts = [textExpr(node.head.text, target)];
  for (const span of node.templateSpans)
    parts.push(walk.expression(span.expression), textExpr(span.literal.text, target));
  return { kind: 'template', parts: parts.filter((part, index) => part !== '' || index === 0) };
}

/** The forms and htmx attributes of a page that a server writes as a template literal. */
function readPage(walk: Walk, node: ts.TemplateLiteral): void {
  const [head, spans] = ts.isTemplateExpression(node) ? [node.head, node.templateSpans] : [node, []];
  if (![head, ...spans.map(({ literal }) => literal)].some(({ text }) => SENDS_REQUEST.test(text))) return;
  const { source } = walk;
  const rest = spans.map(({ pos, literal }) => {
    const lineEnds = source.text.slice(pos, source.startOf(literal)).replace(/[^\n]/g, '');
    return `{{ value${lineEnds} }}${literal.text}`;
  });
  new MarkupWalk(walk, head.text + rest.join(''), 'html', source.startLine(node)).tags(/^(action|method|hx-\w+)$/i);
}
