import { basename } from 'node:path';
import { CONFIG_FILE, findConfigFile } from '../../project/config';
import type { Check } from './check';

/** A rule that matches nothing is most likely misspelt, or names code that has moved. */
export const checkRules: Check = async ({ session, state, call }) => {
  const { root, config } = session.project;
  if (!state || config.rules.length === 0) return undefined;
  const { matchedRules } = (await session.index(call)).surface();
  const idle = config.rules.filter((rule) => !matchedRules.includes(rule.call));
  if (idle.length === 0) return { status: 'ok', message: 'Every rule matches a call.' };
  const file = basename(findConfigFile(root) ?? CONFIG_FILE);
  const places = idle.map((rule) => `${rule.call} (${file}:${rule.line})`).join(', ');
  return {
    status: 'warn',
    message: `No call outside tests matches ${idle.length > 1 ? 'the rules' : 'the rule'} for ${places}. Check the path or package and the name, or delete it.`,
  };
};
