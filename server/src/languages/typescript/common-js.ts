import { ts } from './compiler';
import { dottedName, unwrap } from './syntax';

/** As in `var app = exports = module.exports = {}`. */
export function assignsModuleExports(initializer: ts.Expression): boolean {
  const node = unwrap(pastExportsAlias(initializer));
  return (
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
    dottedName(node.left) === 'module.exports' &&
    ts.isObjectLiteralExpression(unwrap(pastExportsAlias(node.right)))
  );
}

/** In `module.exports = exports = value`, the middle only keeps the short name in step. */
export function pastExportsAlias(right: ts.Expression): ts.Expression {
  const node = unwrap(right);
  const isAlias =
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
    dottedName(node.left) === 'exports';
  return isAlias ? node.right : right;
}
