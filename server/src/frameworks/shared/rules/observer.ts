import type { Expr } from '../../../model/code-facts';
import type { CallRule } from '../../../model/rules';
import { type Call, is, type Observer, optionsOf, type Tracer } from '../../api';
import type { Framework } from '../../framework';
import { callsIn, decoratorCallsOf } from '../functions';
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
  methods?: ReadonlySet<string>,
): Observer {
  const mayMatch = ({ name = '' }: Call): boolean => methods?.has(name) ?? true;
  const mayWrap = ({ name = '' }: Call): boolean => !methods || WRAPPER_NAME.test(name);
  const needsDecorated = (rule: CallRule): boolean => {
    const registration = rule.route ?? rule.handles;
    return registration !== undefined && registration.handler === undefined;
  };
  const leadsToRule = (call: Call, tracer: Tracer, depth: number): boolean =>
    optionsOf(call.callee).some((callee) => {
      if (!is(callee, 'function') || depth >= MAX_WRAPPERS) return false;
      const memory = tracer.remember(matching, () => new Map<string, boolean>());
      const key = `${callee.file.key} ${callee.scope} ${depth}`;
      const leads = (inner: Call): boolean =>
        (mayMatch(inner) && matching(calleeOf(inner), tracer).length > 0) ||
        (mayWrap(inner) && leadsToRule(inner, tracer, depth + 1));
      const passing = (): Call[] => callsIn(tracer, callee).filter(passesParameter);
      if (!memory.has(key)) memory.set(key, tracer.remember(`passing ${key}`, passing).some(leads));
      return memory.get(key);
    });
  return {
    follows: (call, tracer) =>
      leadsToRule(call, tracer, 0) && givesText(call) && matching(calleeOf(call), tracer).length === 0,
    onCall(call, tracer) {
      const origin = tracer.originOf(call);
      for (const rule of matching(calleeOf(call), tracer)) {
        const isDecorator = needsDecorated(rule) && isDecoratorCall(call);
        if (!isDecorator && (origin === call || leadsToRule(origin, tracer, 0)))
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
  const observer = ruleObserver(about.name, (mention, tracer) => set.matching(mention, tracer), methods);
  return { packages, ...about, ...observer };
}

function givesText(call: Call): boolean {
  return [...call.args, call.keywords].some((it) => typeof it === 'string' || is(it, 'object'));
}

function isDecoratorCall({ file, index }: Call): boolean {
  return file.code.scopes.some(({ decorators }) =>
    decorators?.some((it) => typeof it === 'object' && it?.kind === 'call' && it.index === index),
  );
}

function passesParameter({ file, facts }: Call): boolean {
  const holds = (expr: Expr | undefined, depth: number): boolean => {
    if (typeof expr === 'number') return depth < 4 && holds(file.code.bindings[expr]?.value, depth + 1);
    if (typeof expr !== 'object' || expr === null) return false;
    if (expr.kind === 'member') return holds(expr.object, depth);
    if (expr.kind === 'spread') return holds(expr.value, depth);
    const parts =
      expr.kind === 'template' ? expr.parts : expr.kind === 'object' ? expr.properties.map(([, it]) => it) : [];
    return expr.kind === 'parameter' || parts.some((it) => holds(it, depth));
  };
  return [...facts.args, ...(facts.keywords ?? []).map(([, value]) => value)].some((it) => holds(it, 0));
}
