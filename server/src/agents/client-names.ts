import { UserError } from '../model/errors';

export const CLIENT_NAMES = [
  'claude-code',
  'codex',
  'cursor',
  'vscode',
  'gemini',
  'antigravity',
  'windsurf',
  'cline',
  'opencode',
  'zed',
  'kiro',
] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];

const ALIASES = new Map<string, ClientName>([
  ['claude', 'claude-code'],
  ['copilot', 'vscode'],
  ['vs-code', 'vscode'],
  ['gemini-cli', 'gemini'],
  ['open-code', 'opencode'],
  ['devin', 'windsurf'],
]);

export function clientNamed(text: string): ClientName {
  const word = text
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  const name = ALIASES.get(word) ?? CLIENT_NAMES.find((it) => it === word);
  if (name) return name;
  throw new UserError('usage', `There is no client "${text}".`, `Choose from: ${CLIENT_NAMES.join(', ')}.`);
}
