import type { CallFact, Expr, Property } from '../../model/code-facts';
import { ts } from './compiler';
import { textExpr } from './literals';
import { nameOf, unwrap } from './syntax';
import type { Walk } from './walk';

/** Attributes that say where an element leads. The others are not kept, as most of them are styling. */
const LEADING =
  /^(?:to|href|src|routerLink|action|formaction|_?method|path|index|element|component|hx-\w+)$|(?:url|uri|endpoint)$/i;

/** A use of a component, or a plain tag that leads somewhere. Returns the index of its call. */
export function addElement(walk: Walk, callee: Expr, attributes: Property[], line: number): number | undefined {
  const isKept = (name: string): boolean => LEADING.test(name) || (name === 'value' && providesContext(walk, callee));
  const kept = attributes.filter(([name]) => typeof name === 'string' && isKept(name));
  if (typeof callee === 'string' && kept.length === 0) return undefined;
  // What is not kept must read as unknown, not as absent.
  const args: Expr[] = kept.length > 0 ? [{ kind: 'object', properties: [[null, null], ...kept] }] : [];
  const inside = kept.length > 0 ? walk.openElement : undefined;
  const call: CallFact = { form: 'jsx', callee, args, inside, scope: walk.scope, line, owner: walk.ownerOverride() };
  const index = walk.code.calls.push(call) - 1;
  walk.scopeAt(walk.scope).calls.push(index);
  const { details } = walk.code;
  if (details) (details.props ??= new Map()).set(index, { kind: 'object', properties: attributes });
  return index;
}

/** `<Cart.Provider>`, or `<CartContext>` since React 19. */
function providesContext(walk: Walk, tag: Expr): boolean {
  if (typeof tag === 'number') return walk.bindingAt(tag).name.endsWith('Context');
  return typeof tag === 'object' && tag?.kind === 'member' && tag.name === 'Provider';
}

export function jsxElement(walk: Walk, node: ts.JsxElement | ts.JsxSelfClosingElement): Expr {
  const { tagName, attributes } = ts.isJsxElement(node) ? node.openingElement : node;
  const name = ts.isJsxNamespacedName(tagName) ? 'namespaced' : (nameOf(tagName) ?? '');
  const callee = /^[a-z]/.test(name) ? name : walk.expression(tagName as ts.Expression);
  const props = attributes.properties.map((it) => attributeOf(walk, it));
  const index = addElement(walk, callee, props, walk.source.endLine(tagName));
  if (!ts.isJsxElement(node)) return null;
  const outer = walk.openElement;
  if (props.some(([key]) => key === 'path' || key === 'element')) walk.openElement = index;
  for (const child of node.children) walk.expression(child as ts.Expression);
  walk.openElement = outer;
  return null;
}

function attributeOf(walk: Walk, node: ts.JsxAttributeLike): Property {
  if (ts.isJsxSpreadAttribute(node)) return [null, walk.passedValue(node.expression)];
  const name = nameOf(node.name) ?? '';
  const { initializer } = node;
  if (!initializer) return [name, { kind: 'constant', value: true }];
  if (ts.isStringLiteral(initializer)) return [name, LEADING.test(name) ? textExpr(initializer.text, name) : null];
  const value = ts.isJsxExpression(initializer) ? initializer.expression : initializer;
  if (!value) return [name, null];
  return [name, isShownElement(name, value) ? componentsIn(walk, value) : walk.passedValue(value)];
}

/** A router's `element: <Page />`, or `element: deferred(() => import('./page'))`. */
export function isShownElement(key: string | undefined, value: ts.Expression): boolean {
  const node = unwrap(value);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].some((it) => isShownElement(key, it));
  if (key !== 'element') return false;
  return (
    isElement(node) ||
    (ts.isCallExpression(node) && node.arguments.some((it) => isElement(unwrap(it)) || namesPage(it)))
  );
}

function isElement(node: ts.Expression): boolean {
  return ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node);
}

/** A component's name, or a function that only imports one. */
function namesPage(node: ts.Expression): boolean {
  if (ts.isIdentifier(node)) return /^[A-Z][a-z]/.test(node.text);
  return (
    ts.isArrowFunction(node) &&
    ts.isCallExpression(node.body) &&
    node.body.expression.kind === ts.SyntaxKind.ImportKeyword
  );
}

/** What stands in for a page while it may not be shown. */
function isStandIn(branch: ts.Expression): boolean {
  const node = unwrap(branch);
  const tag = ts.isJsxSelfClosingElement(node) ? (nameOf(node.tagName) ?? '') : '';
  return !isShownElement('element', node) || /^(Navigate|Redirect)$|Spinner|Load(ing|er)$/.test(tag);
}

/** The list of the components that an element is made of, outermost first. */
export function componentsIn(walk: Walk, node: ts.Expression): Expr {
  const choice = unwrap(node);
  if (ts.isConditionalExpression(choice)) {
    walk.expression(choice.condition);
    const [yes, no] = [componentsIn(walk, choice.whenTrue), componentsIn(walk, choice.whenFalse)];
    return isStandIn(choice.whenTrue) ? no : yes;
  }
  const start = walk.code.calls.length;
  const value = walk.expression(node);
  const elements = walk.code.calls.slice(start).filter(({ form, scope }) => form === 'jsx' && scope === walk.scope);
  const helper = typeof value === 'object' && value?.kind === 'call' ? walk.code.calls[value.index] : undefined;
  const written = ts.isCallExpression(choice) ? choice.arguments : [];
  const handed = helper ? [helper.callee, ...helper.args.filter((_, at) => written[at] && namesPage(written[at]))] : [];
  return { kind: 'array', items: [...handed, ...elements.map(({ callee }) => callee)] };
}
