import type { Expr } from '../../model/code-facts';
import { looksSecret } from '../../text/redact';

const MAX_TEXT = 20_000;
/** Longer literals are data, not structure; the rest of them reads as unknown. */
export const MAX_LITERAL_ITEMS = 1000;

export function textExpr(text: string, target?: string): Expr {
  return text.length > MAX_TEXT || looksSecret(text, target) ? null : text;
}
