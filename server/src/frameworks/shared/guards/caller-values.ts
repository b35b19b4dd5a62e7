import type { CallFact, Expr } from '../../../model/code-facts';
import type { CodeFile } from '../../api';

export const GIVES_SESSION =
  /(^|\.)(auth|getAuth|getToken|get(Server)?(Auth)?Session|(get)?[cC]urrentUser|auth\.getUser|validateRequest)$/;
/** With no argument, these can only mean the caller. */
const GIVES_CALLER = /^get_?((current|auth\w*|logged_?in|session)_?)?user(_?id)?$/i;
/** A token for another purpose, as for a new password, is named after that. */
const REDEEMS_TOKEN =
  /(verify|validate|check)_?(auth|access|api|session|bearer)_?(token|key)$|user_?(from|by|for)_?(api_?key|token)$/i;
const CALLER = new RegExp(
  [
    /(req|request|ctx|context|locals|state|session|g|c|c\.var)\.(user(_?id|_?info)?|current_?user|viewer|me|auth|account)/,
    /current_?user|(locals|c|c\.var)\.session|(req|request|ctx)\.isAuthenticated/,
    /session\.((is_?)?(logged_?in|authenticated|admin)|username|uid|role|passport)/,
  ]
    .map(({ source }) => `(^|\\.)(${source})$`)
    .join('|'),
  'i',
);
/** What is asked of the caller to let them in. Other members, such as a finished profile, only steer them. */
const STANDING = new RegExp(
  [
    /data|user|session|(user_?)?id|email|admin|can|has_?(perm|role)\w*|roles?(_?id)?|(user|account)_?type/,
    /is_?(authenticated|logged_?in|admin\w*|staff|superuser)|groups|permissions|filter|exists|includes/,
  ]
    .map(({ source }) => `^(${source})$`)
    .join('|'),
  'i',
);
/** A header or a cookie that says who sent the request. */
const CREDENTIAL =
  /(^|\.)((headers?|cookies|signedCookies|META|session|req|request|ctx|handshake\.(auth|query))\.[\w-]*(authorization|token|api[-_]?key|jwt)|cookies\.(session|sid|auth)[\w-]*)$/i;
const OTHER_TOKEN = /csrf|xsrf|captcha|refresh|reset/i;
const FROM_REQUEST = /(^|\.)(headers?|query|args|GET|META)\./;
const SECRET = /(SECRET|KEY|TOKEN)$|^(config|settings|env)\..*([sS]ecret|Key|Token)$/;
const CONTEXT_POSITION = 2;
const MAX_STEPS = 8;

/** Whether a value is the signed-in caller, their standing or their credential: something that a stranger lacks. */
export function isCaller(file: CodeFile, expr: Expr | undefined, depth = 0): boolean {
  if (depth > MAX_STEPS || expr === undefined || expr === null || typeof expr === 'string') return false;
  const path = pathOf(file, expr);
  if (CALLER.test(path) || (CREDENTIAL.test(path) && !OTHER_TOKEN.test(path))) return true;
  if (typeof expr === 'number') return isCaller(file, file.code.bindings[expr]?.value, depth + 1);
  if (expr.kind === 'call') {
    const { callee, args } = file.code.calls[expr.index] as CallFact;
    const asksForCaller = args.length === 0 && GIVES_CALLER.test(path);
    return GIVES_SESSION.test(path) || REDEEMS_TOKEN.test(path) || asksForCaller || isCaller(file, callee, depth + 1);
  }
  if (expr.kind !== 'member') return false;
  if (isResolverContext(expr.object)) return CALLER.test(`context.${expr.name}`);
  return STANDING.test(expr.name) && isCaller(file, expr.object, depth + 1);
}

/** A GraphQL resolver takes its context apart where it gets it: `(root, args, { user }) => ...`. */
function isResolverContext(expr: Expr): boolean {
  return typeof expr === 'object' && expr?.kind === 'parameter' && expr.index === CONTEXT_POSITION;
}

/** Whether what came with the request is held against a setting. */
export function comparesSecret(file: CodeFile, sides: Expr[]): boolean {
  const paths = sides.map((it) => pathOf(file, it));
  return paths.some((it) => FROM_REQUEST.test(it)) && paths.some((it) => !FROM_REQUEST.test(it) && SECRET.test(it));
}

export function isAboutOtherToken(file: CodeFile, values: Expr[]): boolean {
  return values.some((it) => OTHER_TOKEN.test(pathOf(file, it)));
}

/** `session.user` for `session['user']` and `session.get('user')` too, and `cookies.id` for `getCookie(c, 'id')`. */
function pathOf(file: CodeFile, expr: Expr | undefined, depth = 0): string {
  if (depth > MAX_STEPS || expr === undefined || expr === null || typeof expr === 'string') return '';
  const inner = (part: Expr | undefined): string => pathOf(file, part, depth + 1);
  if (typeof expr === 'number') {
    const { name = '', value } = file.code.bindings[expr] ?? {};
    const held = typeof value === 'object' && value?.kind === 'call' ? inner(value) : '';
    return held === 'cookies' ? held : name;
  }
  if (expr.kind === 'member') return `${inner(expr.object)}.${expr.name}`;
  if (expr.kind === 'index') return `${inner(expr.object)}.${typeof expr.key === 'string' ? expr.key : ''}`;
  if (expr.kind !== 'call') return 'name' in expr ? (expr.name ?? '') : '';
  const { callee, args = [] } = file.code.calls[expr.index] ?? {};
  const getter = inner(callee);
  const key = args.find((it) => typeof it === 'string');
  if (key === undefined) return getter;
  if (/^get(Signed)?Cookie$/.test(getter)) return `cookies.${key}`;
  return /\.(get|has_key|header)$/.test(getter) ? `${getter.replace(/\.(get|has_key)$/, '')}.${key}` : getter;
}
