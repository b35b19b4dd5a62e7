import type { CallFact, Expr } from '../../../model/code-facts';
import type { CodeFile } from '../../api';

const OTHER_REASON =
  /\b(csrf|xsrf|cors|origin|host(name)?|ip|captcha|user-agent|quota|too (large|many)|maintenance|demo|read-?only mode|(registrations?|sign-?ups?|feature) (is |are )?(currently )?(disabled|closed)|already (completed|set ?up|initiali[sz]ed|configured))\b/i;
/** What a message or a test says that has to do with who is calling. */
const ABOUT_CALLER =
  /user|\byou|viewer|actor|caller|principal|account|member|owner|author|auth|admin|staff|role|scope|permi|privileg|right|access|allow|denied|forbid|\bcan(?!not)\w|\bmay\w|log(ged)?.?in|sign|session|token|key|secret|passw|credential|cookie|header|verif|valid|check|current|locals|\b(req|request|ctx|context|me|self|this)\b/i;
const SENTENCE = /\w \w+ \w/;
const MAX_DEPTH = 8;

/** Whether a refusal, by its own call or the one chained to it, is about something else than the caller. */
export function givesOtherReason(file: CodeFile, index: number): boolean {
  const given = argumentsOf(file, index);
  const messages = messagesAmong(given);
  if (messages.some((it) => OTHER_REASON.test(it))) return true;
  // A rule of the application, such as a reserved name, may answer 403 to everyone alike.
  if (!messages.some((it) => SENTENCE.test(it)) || messages.some((it) => ABOUT_CALLER.test(it))) return false;
  const test = file.code.calls[index]?.reach?.when;
  return (
    test !== undefined &&
    !namesStatus401(file, [file.code.calls[index]?.callee, ...given]) &&
    !mayAskAboutCaller(file, test, 0)
  );
}

/** The same of a reply's body, by its words alone. */
export function namesOtherReason(file: CodeFile, body: Expr): boolean {
  const isCall = typeof body === 'object' && body?.kind === 'call';
  return messagesAmong(isCall ? argumentsOf(file, body.index) : fieldsOf(body)).some((it) => OTHER_REASON.test(it));
}

function fieldsOf(value: Expr): Expr[] {
  return typeof value === 'object' && value?.kind === 'object' ? value.properties.map(([, it]) => it) : [value];
}

function argumentsOf({ code: { calls } }: CodeFile, index: number): Expr[] {
  const isChained = ({ callee }: CallFact): boolean =>
    typeof callee === 'object' &&
    callee?.kind === 'member' &&
    typeof callee.object === 'object' &&
    callee.object?.kind === 'call' &&
    callee.object.index === index;
  const given = [calls[index], calls.find(isChained)].flatMap((call) => [
    ...(call?.args ?? []),
    ...(call?.keywords ?? []).map(([, it]) => it),
  ]);
  return given.flatMap(fieldsOf);
}

function messagesAmong(given: Expr[]): string[] {
  const parts = given.flatMap((it) => (typeof it === 'object' && it?.kind === 'template' ? it.parts : [it]));
  return parts.filter((it) => typeof it === 'string');
}

function namesStatus401(file: CodeFile, parts: (Expr | undefined)[]): boolean {
  const is401 = (expr: Expr | undefined): boolean =>
    (typeof expr === 'object' && expr?.kind === 'constant' && expr.value === 401) ||
    /401|unauth/i.test(file.lastNameOf(expr) ?? '');
  return parts.some(is401);
}

/** True too for whatever cannot be read. Of a call, the arguments count by their last names alone. */
function mayAskAboutCaller(file: CodeFile, expr: Expr | undefined, depth: number): boolean {
  const asks = (part: Expr | undefined): boolean => mayAskAboutCaller(file, part, depth + 1);
  if (typeof expr === 'string') return ABOUT_CALLER.test(expr);
  if (expr === undefined || expr === null || depth > MAX_DEPTH) return true;
  if (ABOUT_CALLER.test(file.lastNameOf(expr) ?? '')) return true;
  if (typeof expr === 'number') return asks(file.code.bindings[expr]?.value);
  switch (expr.kind) {
    case 'member':
      return asks(expr.object);
    case 'not':
      return asks(expr.value);
    case 'binary':
      return asks(expr.left) || asks(expr.right);
    case 'call': {
      const { callee, args = [] } = file.code.calls[expr.index] ?? {};
      return (
        asks(callee) || args.some((it) => ABOUT_CALLER.test(typeof it === 'string' ? it : (file.lastNameOf(it) ?? '')))
      );
    }
    default:
      return !/^(constant|parameter|import|global)$/.test(expr.kind);
  }
}
