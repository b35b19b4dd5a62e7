import { argumentsIn, type Expr } from '../../../model/code-facts';
import type { CallRule } from '../../../model/rules';
import {
  type Call,
  type FunctionValue,
  instanceOf,
  is,
  layersOf,
  type Observer,
  optionsOf,
  type Tracer,
} from '../../api';
import type { Framework } from '../../framework';
import { callsIn, decoratorCallsOf } from '../functions';
import { handedValues, handsOverUntyped } from '../handed-values';
import { objectOf } from '../tables/reading/chains';
import { applyRule } from './apply-rule';
import { calleeOf, CallPattern, type Mention } from './call-pattern';
import { RuleSet } from './rule-set';

const MAX_WRAPPERS = 3;
/** What the outer wrappers of a library's queue, bus or scheduler are called. */
const WRAPPER_NAME =
  /queue|job|task|work|send|publish|emit|dispatch|schedul|cron|trigger|consum|subscri|listen|register|defer|notif|^(on|add|run)/i;

/**
 * Applies rules to calls and decorators, also behind wrappers that pass on a name. With `methods`, the names of all
 * that the rules call, most functions are ruled out as wrappers by their text alone.
 */
export function ruleObserver(
  framework: string,
  matching: (mention: Mention, tracer: Tracer) => CallRule[],
  { methods, packages }: { methods?: ReadonlySet<string>; packages?: readonly string[] } = {},
): Observer {
  const mayMatch = ({ name = '' }: Call): boolean => methods?.has(name) ?? true;
  const mayWrap = ({ name = '' }: Call): boolean => !methods || WRAPPER_NAME.test(name);
  const isHandedLibrary = (call: Call): boolean =>
    packages !== undefined && handsOverUntyped(call, (it) => packages.includes(it));
  const needsDecorated = (rule: CallRule): boolean => {
    const registration = rule.route ?? rule.handles;
    return registration !== undefined && registration.handler === undefined;
  };
  const leadsToRule = (call: Call, tracer: Tracer, depth: number): boolean =>
    functionsRunBy(call).some((callee) => {
      if (depth >= MAX_WRAPPERS) return false;
      const memory = tracer.remember(matching, () => new Map<string, boolean>());
      const key = `${callee.file.key} ${callee.scope} ${depth}`;
      const leads = (inner: Call): boolean =>
        (mayMatch(inner) && matching(calleeOf(inner), tracer).length > 0) ||
        (mayWrap(inner) && leadsToRule(inner, tracer, depth + 1));
      const passing = (): Call[] => callsIn(tracer, callee).filter(passesOnName);
      if (!memory.has(key)) memory.set(key, tracer.remember(`passing ${key}`, passing).some(leads));
      return memory.get(key);
    });
  return {
    follows(call, tracer) {
      if (isHandedLibrary(call)) return 'alone';
      return leadsToRule(call, tracer, 0) && mayGiveName(call) && matching(calleeOf(call), tracer).length === 0;
    },
    onCall(call, tracer) {
      const origin = tracer.originOf(call);
      for (const rule of matching(calleeOf(call), tracer)) {
        const isDecorator = needsDecorated(rule) && isDecoratorCall(call);
        if (!isDecorator && (origin === call || isHandedLibrary(origin) || leadsToRule(origin, tracer, 0)))
          applyRule({ rule, call, framework }, tracer);
      }
    },
    onDecorated(decorated, tracer) {
      const { decorators } = decorated.file.scope(decorated.scope);
      for (const call of decoratorCallsOf(tracer, decorators, decorated.closure))
        for (const rule of matching(calleeOf(call), tracer).filter(needsDecorated))
          applyRule({ rule, call, framework, decorated }, tracer);
    },
  };
}

/** A framework that is nothing but rules. It is active where one of their packages is. */
export function frameworkOfRules(
  about: Pick<Framework, 'name' | 'language' | 'packages'>,
  rules: CallRule[],
): Framework {
  const set = new RuleSet(rules, true);
  const packages = [...new Set(rules.map(({ call }) => call.slice(0, call.indexOf('#'))))];
  const methods = new Set(rules.map(({ call }) => new CallPattern(call).name));
  const observer = ruleObserver(about.name, (mention, tracer) => set.matching(mention, tracer), { methods, packages });
  return { packages, ...about, ...observer };
}

/** The function that is called, or the constructors of the class. */
function functionsRunBy({ callee, evaluator }: Call): FunctionValue[] {
  return optionsOf(callee).flatMap((it): FunctionValue[] => {
    if (!is(it, 'class')) return is(it, 'function') ? [it] : [];
    return Array.from(layersOf(evaluator, instanceOf(it))).flatMap(({ class: { file, facts, closure } }) =>
      facts.construct === undefined ? [] : { kind: 'function', file, scope: facts.construct, closure },
    );
  });
}

/** The name may have been given earlier, to a factory, a constructor or a subclass. */
function mayGiveName(call: Call): boolean {
  const given = [...call.args, call.keywords, ...handedValues(call)];
  return is(call.callee, 'class') || given.some((it) => typeof it === 'string' || is(it, 'object'));
}

function isDecoratorCall({ file, index }: Call): boolean {
  return file.code.scopes.some(({ decorators }) =>
    decorators?.some((it) => typeof it === 'object' && it?.kind === 'call' && it.index === index),
  );
}

/** Whether a call, or the one that it is chained to, is given a parameter or a member of `this`. */
function passesOnName({ file, facts }: Call): boolean {
  const holds = (expr: Expr | undefined, depth: number): boolean => {
    if (typeof expr === 'number') return depth < 4 && holds(file.code.bindings[expr]?.value, depth + 1);
    if (typeof expr !== 'object' || expr === null) return false;
    if (expr.kind === 'member') return holds(expr.object, depth);
    if (expr.kind === 'spread') return holds(expr.value, depth);
    if (expr.kind === 'call') return depth < 4 && holds(file.code.calls[expr.index]?.args[0], depth + 1);
    const parts =
      expr.kind === 'template' ? expr.parts : expr.kind === 'object' ? expr.properties.map(([, it]) => it) : [];
    return expr.kind === 'parameter' || expr.kind === 'this' || parts.some((it) => holds(it, depth));
  };
  return [objectOf(facts.callee), ...argumentsIn(facts)].some((it) => holds(it, 0));
}
