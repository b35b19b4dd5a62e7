import { stripVTControlCharacters } from 'node:util';
import type { Speaker } from '../../model/memory';

/** What agents, their hooks and this product wrap around text that nobody typed. */
const INJECTED_TAGS = (
  'ai-context hook_context session_context system-reminder system_reminder user-prompt-submit-hook ide_opened_file ' +
  'ide_selection ide_diagnostics local-command-stdout local-command-stderr local-command-caveat command-message ' +
  'bash-input bash-stdout bash-stderr task-notification environment_context user_instructions turn_aborted ' +
  'user_shell_command subagent_notification oai-mem-citation attached_files user_info current_datetime ' +
  'ADDITIONAL_METADATA USER_SETTINGS_CHANGE SYSTEM_MESSAGE EPHEMERAL_MESSAGE'
).replaceAll(' ', '|');
const OPENING = new RegExp(`(?<!\`)<(${INJECTED_TAGS})(?: [^<>]{0,200})?>|<!-- ai-context-engine:start -->`, 'g');
const PROMPT = /<(user_query|USER_REQUEST)>([^]*)<\/\1>/;
const NOT_TYPED =
  /^(?:# AGENTS\.md instructions|\[Request interrupted by user|Caveat: The messages below were generated|This session is being continued from a previous conversation)/;
const COMMAND = /^<command-name>([^<]*)<\/command-name>\s*(?:<command-args>([^]*)<\/command-args>)?/;

/** Only what the speaker wrote; empty if that is nothing. */
export function withoutInjected(text: string, role: Speaker): string {
  let own = text.replace(/\r\n?/g, '\n').replaceAll('\0', '');
  // A colour code ends in a letter, which would hide the start of a pasted secret from redaction.
  if (own.includes('\x1b')) own = stripVTControlCharacters(own);
  if (own.includes('<')) own = withoutBlocks(own);
  if (role === 'assistant') return own.trim();
  own = (PROMPT.exec(own)?.[2] ?? own).trim();
  if (NOT_TYPED.test(own)) return '';
  const command = COMMAND.exec(own);
  if (command) return command[2]?.trim() ? `${command[1]} ${command[2].trim()}` : '';
  // Codex's editor extension puts the open tabs first, and Gemini adds the files that a prompt names.
  return own
    .replace(
      /^# (?:Context from my IDE setup|Files mentioned by the user|In app browser|Selected text):[^]*\n## My request(?: for Codex)?:/,
      '',
    )
    .replace(/\n--- Content from referenced files ---[^]*/, '')
    .trim();
}

function withoutBlocks(text: string): string {
  const unclosed = new Set<string>();
  let kept = '';
  let from = 0;
  for (const { 1: tag, index } of text.matchAll(OPENING)) {
    const closing = tag ? `</${tag}>` : '<!-- ai-context-engine:end -->';
    if (index < from || unclosed.has(closing)) continue;
    const end = text.indexOf(closing, index);
    if (end < 0) unclosed.add(closing);
    else [kept, from] = [kept + text.slice(from, index), end + closing.length];
  }
  return kept + text.slice(from);
}
