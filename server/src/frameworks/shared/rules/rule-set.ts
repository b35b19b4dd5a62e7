import type { CallRule } from '../../../model/rules';
import type { Tracer } from '../../api';
import { CallPattern, type Mention, type RuleMatchFinding } from './call-pattern';

interface CompiledRule {
  rule: CallRule;
  pattern: CallPattern;
}

/** Rules that are ready to be held against calls. */
export class RuleSet {
  private readonly compiled: CompiledRule[];

  /** With `isOfPackages` no rule names the project's code, which spares looking for each call's declaration. */
  constructor(
    rules: readonly CallRule[],
    private readonly isOfPackages = false,
  ) {
    this.compiled = rules.map((rule) => ({ rule, pattern: new CallPattern(rule.call) }));
  }

  matching(mention: Mention, tracer: Tracer): CallRule[] {
    const matches = ({ pattern }: CompiledRule): boolean =>
      this.isOfPackages ? pattern.isInPackage(mention) : pattern.matches(mention, tracer);
    return this.compiled.filter(matches).map(({ rule }) => rule);
  }
}

const projectSets = new WeakMap<readonly CallRule[], RuleSet>();

/** Those of the configuration's rules that name it. Each is noted as matched, for Doctor. */
export function projectRulesFor(mention: Mention, tracer: Tracer): CallRule[] {
  const { rules } = tracer.evaluator.codebase.source;
  if (rules.length === 0) return [];
  const set = projectSets.get(rules) ?? new RuleSet(rules);
  projectSets.set(rules, set);
  const matched = set.matching(mention, tracer);
  for (const { call } of matched) tracer.emit<RuleMatchFinding>({ kind: 'rule-match', call });
  return matched;
}
