import type { Framework } from '../framework';
import { ruleObserver } from '../shared/rules/observer';
import { projectRulesFor } from '../shared/rules/rule-set';

/** `rules:` in the configuration. */
export const projectRules: Framework = {
  name: 'rules',
  language: 'any',
  ...ruleObserver('rules', projectRulesFor),
};
