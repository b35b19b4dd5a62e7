import type { Expr, Property } from '../../../model/code-facts';
import type { NodeId } from '../../../model/ids';
import type { Guard } from '../../../model/surface';
import { type Call, definitionOf, is, known, symbolOf, type Value } from '../../api';
import { symbolHolding } from '../functions';
import { namesIn, writtenName } from '../routing/handlers';
import { flattened, plainTextsIn } from '../values';

const MAX_NESTING = 3;
const PERMISSION_CLASS = /Permission|Policy|Role/;

/** A guard as a review compares it: with the code that makes its checks, and what it was told to ask for. */
export function describeGuard(name: string, value: Value | undefined, given?: Call): Guard {
  const options = flattened(known(value ?? null));
  const code = options.flatMap((it) => codeOf(it, 0));
  const makers = given ? [given] : options.flatMap((it) => makerOf(it) ?? []);
  const args = [...new Set(makers.flatMap(wordsGivenTo))].sort();
  return { name, ...(args.length > 0 && { args }), ...(code.length > 0 && { code }) };
}

/** For values that a framework takes for guards, whatever they do. */
export function describeGuards(values: Value | undefined): Guard[] {
  return flattened(values).flatMap((value) => namesIn(value).map((name) => describeGuard(name, value)));
}

/** Several guards that go by one name, as a base procedure's middleware does. */
export function underOneName(name: string | undefined, guards: readonly Guard[]): Guard[] {
  const listed = name === undefined || guards.length === 0 ? [] : [{ name, code: guards[0]?.code }];
  return [...listed, ...guards.map((guard): Guard => ({ ...guard, isUnlisted: true }))];
}

export function guardNames(guards: readonly Guard[]): string[] {
  return [...new Set(guards.flatMap(({ name, isUnlisted }) => (isUnlisted ? [] : name)))];
}

export function withoutRepeats(guards: readonly Guard[]): Guard[] {
  return [...new Map(guards.map((guard) => [JSON.stringify(guard), guard])).values()];
}

function codeOf(value: Value, depth: number): NodeId[] {
  if (is(value, 'function')) return [symbolHolding(value) ?? []].flat();
  if (!is(value, 'external')) return [symbolOf(is(value, 'instance') ? value.class : value) ?? []].flat();
  return depth < MAX_NESTING ? (value.call?.args ?? []).flatMap((it) => codeOf(it, depth + 1)) : [];
}

function makerOf(value: Value): Call | undefined {
  if (is(value, 'function') || is(value, 'class')) return value.closure.caller;
  return is(value, 'instance') ? value.creation : is(value, 'external') ? value.call : undefined;
}

/** Roles, scopes and the like. A sentence is a message, and a path is where a refused caller is sent. */
function wordsGivenTo(call: Call): string[] {
  const wordsIn = (expr: Expr, depth: number, frame = call.frame): string[] => {
    if (depth > MAX_NESTING || expr === null) return [];
    const inner = (it: Expr): string[] => wordsIn(it, depth + 1, frame);
    const held = definitionOf(
      call.evaluator,
      typeof expr === 'object' && expr.kind === 'spread' ? expr.value : expr,
      frame,
    );
    const isLiteral = typeof held.expr === 'object' && (held.expr?.kind === 'array' || held.expr?.kind === 'object');
    if (isLiteral && held.expr !== expr) return wordsIn(held.expr, depth + 1, held.frame);
    if (typeof expr === 'object' && expr.kind === 'array') return expr.items.flatMap(inner);
    if (typeof expr === 'object' && expr.kind === 'object') return expr.properties.flatMap(ofProperty(inner));
    if (typeof expr === 'object' && !/^(member|spread|conditional)$/.test(expr.kind)) return [];
    const value = call.evaluator.evaluate(expr, frame);
    if (is(value, 'class') && PERMISSION_CLASS.test(value.facts.name)) return [value.facts.name];
    const texts = plainTextsIn(value);
    const isConstant =
      typeof expr === 'object' && expr.kind === 'member' && /(^|\.)[A-Z]/.test(writtenName(frame, expr) ?? '');
    return texts.length === 0 && isConstant ? [expr.name] : texts.filter((it) => /^[\w.:*-]{1,60}$/.test(it));
  };
  const { args, keywords = [] } = call.facts;
  return [...args.flatMap((it) => wordsIn(it, 0)), ...keywords.flatMap(ofProperty((it) => wordsIn(it, 1)))];
}

/** Other settings may be credentials, and say nothing of who may pass. */
function ofProperty(wordsIn: (expr: Expr) => string[]): (property: Property) => string[] {
  return ([key, value]) => {
    if (key === null) return wordsIn(value);
    if (typeof key !== 'string' || !/role|perm|scope|access|admin|action|level|polic|group/i.test(key)) return [];
    const isSet = typeof value === 'object' && value?.kind === 'constant' && value.value === true;
    return isSet ? [key] : wordsIn(value);
  };
}
