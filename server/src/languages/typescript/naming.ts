import { redactSecrets } from '../../text/redact';
import { clip } from '../../text/shorten';
import { ts } from './compiler';
import type { SourceText } from './source-text';
import { calleeName, dottedName, hasModifier, type InlineFunction, isInlineFunction, unwrap } from './syntax';

/** Tells the functions inside an expression how they become symbols. */
export interface Naming {
  /** This function is the body of the current owner: `const save = debounce(() => ...)`. */
  body?: ts.Node;
  /** Methods of object literals here are symbols, with qualified names that begin with this. */
  prefix?: string;
  /** A function here is an inline handler of this name. */
  handler?: string;
  /** The variable or property that receives the value, which tells a password from other text. */
  target?: string;
}

const TAKES_HANDLER = new Set(
  'get post put patch delete del head options all use on route openapi query mutation subscription handler action'.split(
    ' ',
  ),
);
const TAKES_PLAIN_CALLBACK = new Set(
  'replace replaceAll map flatMap forEach filter find reduce some every sort then catch finally'.split(' '),
);
export const MODEL_HOOK = /^(before|after)(Bulk)?(Create|Update|Save|Validate|Destroy|Restore|Upsert)$/;
const ROUTE_VERB = /^(get|post|put|patch|delete|all)$/;
const ROUTER_NAME = /(router|routes?|app|server|fastify)$/i;
const MODEL_NAME = /(^|\.)[A-Z]\w*$|^(db|prisma|models|schema|tables)\.\w+$/;
const MAX_NAME = 80;

/** The function that a declaration stands for: itself, or the one inside wrappers such as `memo(...)`. */
export function bodyOf(initializer: ts.Expression, depth = 0): InlineFunction | undefined {
  const node = unwrap(initializer);
  if (isInlineFunction(node)) return node;
  if (!ts.isCallExpression(node) || depth > 2) return undefined;
  const name = calleeName(node) ?? '';
  if (TAKES_PLAIN_CALLBACK.has(name) || name === 'useMemo') return undefined;
  // In `app.get('/a', first).get('/b', second)` each function is a handler of its own.
  if (ts.isPropertyAccessExpression(node.expression) && isText(node.arguments[0])) return undefined;
  const body = node.arguments.map((argument) => bodyOf(argument, depth + 1)).findLast(Boolean);
  if (!body) return undefined;
  const isWrapper = !ts.isPropertyAccessExpression(node.expression) || /^(memo|forwardRef|useCallback)$/.test(name);
  return isWrapper || TAKES_HANDLER.has(name) || hasModifier(body, ts.SyntaxKind.AsyncKeyword) ? body : undefined;
}

/** The name that functions passed to this call get as inline handlers, if the call registers them for later. */
export function handlerName(call: ts.CallExpression | ts.NewExpression, source: SourceText): string | undefined {
  if (ts.isNewExpression(call)) {
    const made = dottedName(call.expression) ?? '';
    const label = labelOf(call, source) ?? constantLabel(call) ?? (made.endsWith('Strategy') ? '' : undefined);
    return label === undefined ? undefined : `new ${made}(${label})`;
  }
  const name = calleeName(call);
  if (name === undefined || TAKES_PLAIN_CALLBACK.has(name)) return undefined;
  const isMethod = ts.isPropertyAccessExpression(call.expression);
  const label = labelOf(call, source);
  const callee = dottedName(call.expression) ?? name;
  const takesHandler = name === 'serve' || (isMethod && (TAKES_HANDLER.has(name) || MODEL_HOOK.test(name)));
  if (label === undefined && !takesHandler) {
    const constant = constantLabel(call);
    return constant === undefined ? undefined : `${callee}(${constant})`;
  }
  return `${callee}(${label ?? chainLabel(call, source) ?? ''})`;
}

/** `schema.methods` for `schema.method({ greet() {} })`, as if they had been assigned there. */
export function holderOfMethods(call: ts.CallExpression | ts.NewExpression): string | undefined {
  const addsMethods = call.arguments?.length === 1 && /^(method|static)$/.test(calleeName(call) ?? '');
  const callee = addsMethods ? dottedName(call.expression) : undefined;
  return callee && `${callee}s`;
}

/** The last argument of `router.post('/', createOne(Tour))`. The model that it is told makes it a handler of its own. */
export function madeHandlerOf(
  call: ts.CallExpression | ts.NewExpression,
  isTopLevel: boolean,
): ts.Expression | undefined {
  const last = call.arguments?.at(-1);
  if (!last || !ts.isCallExpression(last) || !ROUTE_VERB.test(calleeName(call) ?? '')) return undefined;
  const namesModel = (it: ts.Expression): boolean =>
    ts.isCallExpression(it)
      ? it.arguments.some(namesModel)
      : ts.isStringLiteralLike(it) || MODEL_NAME.test(dottedName(it) ?? '');
  const isMade = last.arguments.some(namesModel) && !last.arguments.some((it) => bodyOf(it));
  return isMade && (isTopLevel || ROUTER_NAME.test(rootNameOf(call) ?? '')) ? last : undefined;
}

/** `router` of `router.route('/').get(list).post(create)`. */
function rootNameOf(node: ts.CallExpression | ts.NewExpression): string | undefined {
  const receiver = ts.isPropertyAccessExpression(node.expression) ? node.expression.expression : undefined;
  return receiver && (ts.isCallExpression(receiver) ? rootNameOf(receiver) : dottedName(receiver));
}

function isText(node: ts.Node | undefined): node is ts.StringLiteralLike | ts.TemplateExpression {
  return node !== undefined && (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node));
}

/** `{QUEUE}` or `{Topics.Paid}`: a name that is given as a constant. */
function constantLabel(call: ts.CallExpression | ts.NewExpression): string | undefined {
  const [first] = call.arguments ?? [];
  const name = first && dottedName(first);
  return name && /^(?:[A-Z][A-Z\d_]+|[A-Z]\w*(?:\.\w+)+)$/.test(name) ? `{${name}}` : undefined;
}

function labelOf(call: ts.CallExpression | ts.NewExpression, source: SourceText): string | undefined {
  const first = call.arguments?.[0];
  if (!isText(first)) return undefined;
  return ts.isStringLiteralLike(first) ? first.text : source.text.slice(source.startOf(first) + 1, first.end - 1);
}

/** The path in `router.route('/users').get(...)`. */
function chainLabel(call: ts.CallExpression, source: SourceText): string | undefined {
  const receiver = ts.isPropertyAccessExpression(call.expression) ? call.expression.expression : undefined;
  if (!receiver || !ts.isCallExpression(receiver)) return undefined;
  return calleeName(receiver) === 'route' ? labelOf(receiver, source) : chainLabel(receiver, source);
}

/** A handler's name as it is stored: short, on one line, and free of secrets. */
export function storedName(name: string): string {
  const clean = redactSecrets(name).replace(/\s+/g, ' ');
  return clean.length > MAX_NAME ? `${clip(clean, MAX_NAME - 2)}…)` : clean;
}
