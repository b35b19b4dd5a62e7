import fs from 'node:fs';
import { mediaPath } from '../../platform/assets';
import type { ClientName } from '../client-names';
import { jsonHooks } from './hook-parts';
import { jsonServer } from './json-server';
import { type Part, type Setup, Uneditable } from './part';
import { EXIT_ZERO, orElseReply } from './program';
import { tomlServer } from './toml-server';

export interface Client {
  title: string;
  /** The first is what `mcp-config` prints. */
  parts: [Part, ...Part[]];
  /** What only the user can do. */
  steps: string[];
}

const SKILL = 'ai-context-engine';
const TIMEOUT_SECONDS = 15;
/** A stop waits for a review. */
const STOP_TIMEOUT_SECONDS = 60;

/** Their replies tell a hook which task is its conversation's. */
const TASK_TOOLS = 'mcp_.*(update_task|declare_task_scope)';

function skillIn(folder: string): Part {
  const isOurs = (text: string): boolean => /^# AI Context Engine\r?$/m.test(text);
  return {
    kind: 'skill',
    file: `${folder}/skills/${SKILL}/SKILL.md`,
    add(text) {
      if (text.trim() && !isOurs(text)) throw new Uneditable('is another skill of the same name');
      const shipped = fs.readFileSync(mediaPath('skill', SKILL, 'SKILL.md'), 'latin1');
      // git may have changed the line ends of either copy.
      return text.replaceAll('\r', '') === shipped.replaceAll('\r', '') ? text : shipped;
    },
    remove: (text) => (isOurs(text) ? '' : text),
    programs: (text) => (isOurs(text) ? [] : undefined),
  };
}

function group(command: string, matcher?: string, timeout = TIMEOUT_SECONDS): object {
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout }] };
}

const claudeEvents =
  (edits: string) =>
  (command: string): Record<string, object> => ({
    SessionStart: group(command),
    UserPromptSubmit: group(command),
    PreToolUse: group(command, edits),
    PostToolUse: group(command, `${edits}|Bash|Grep|${TASK_TOOLS}`),
    SubagentStart: group(command),
    Stop: group(command, undefined, STOP_TIMEOUT_SECONDS),
  });

function geminiEvents(command: string): Record<string, object> {
  const [edits, timeout] = ['^(write_file|replace)$', TIMEOUT_SECONDS * 1000];
  return {
    SessionStart: group(command, undefined, timeout),
    PreCompress: group(command, 'manual', timeout),
    BeforeAgent: group(command, undefined, timeout),
    BeforeTool: group(command, edits, timeout),
    AfterTool: group(command, `${edits}|^(grep_search|run_shell_command)$|${TASK_TOOLS}`, timeout),
    AfterAgent: group(command, undefined, STOP_TIMEOUT_SECONDS * 1000),
  };
}

function cursorEvents(command: string): Record<string, object> {
  const always = { command, timeout: TIMEOUT_SECONDS };
  const onEdit = { ...always, matcher: 'Write|Delete' };
  return {
    sessionStart: always,
    preCompact: always,
    beforeSubmitPrompt: always,
    preToolUse: onEdit,
    postToolUse: { ...onEdit, matcher: `${onEdit.matcher}|Grep|Shell` },
    stop: { command, timeout: STOP_TIMEOUT_SECONDS },
  };
}

function copilotEvents(command: string): Record<string, object> {
  const entry = { type: 'command', command, timeoutSec: TIMEOUT_SECONDS };
  return {
    sessionStart: entry,
    preCompact: entry,
    // Copilot's harness takes context only at the first of these, and VS Code's own has only the second.
    userPromptTransformed: entry,
    userPromptSubmitted: entry,
    preToolUse: entry,
    postToolUse: entry,
    subagentStart: entry,
    agentStop: { ...entry, timeoutSec: STOP_TIMEOUT_SECONDS },
  };
}

function antigravityEvents(command: string): Record<string, object> {
  const entry = { command, timeout: TIMEOUT_SECONDS };
  const edits = 'write_to_file|replace_file_content|multi_replace_file_content';
  return { SessionStart: entry, PreInvocation: entry, PreToolUse: group(command, edits) };
}

function withoutHooks(title: string): string {
  return `${title} gets no hooks, so \`ai-context scope check --diff\` is what holds it to a scope.`;
}

const sharedServer = jsonServer('.mcp.json', { typed: true });
const sharedSkill = skillIn('.agents');
const withRoot = { root: ({ root }: Setup): string => root };

export const CLIENTS: Record<ClientName, Client> = {
  'claude-code': {
    title: 'Claude Code',
    parts: [
      sharedServer,
      jsonHooks('.claude/settings.json', 'claude-code', {
        // Copilot runs these hooks too.
        ending: EXIT_ZERO,
        entries: claudeEvents('Edit|MultiEdit|Write|NotebookEdit'),
      }),
      skillIn('.claude'),
    ],
    steps: [
      'Start Claude Code in this very folder, trust it, and approve the ai-context server. Started in a folder below, it runs none of these hooks, so nothing guards its edits; the plugin does not have that gap.',
      'Each tool asks for approval until you allow `mcp__ai-context` in /permissions, or with --allowedTools.',
    ],
  },
  codex: {
    title: 'Codex',
    parts: [
      tomlServer('.codex/config.toml'),
      // A failure blocks nothing here, and a changed command would lose the trust that the user gave it.
      jsonHooks('.codex/hooks.json', 'codex', { entries: claudeEvents('apply_patch|Edit|Write') }),
      sharedSkill,
    ],
    steps: ['Start Codex here and trust the project.', 'Approve the hooks in /hooks; until then they do not run.'],
  },
  cursor: {
    title: 'Cursor',
    parts: [
      jsonServer('.cursor/mcp.json', { typed: true, root: () => '${workspaceFolder}' }),
      jsonHooks('.cursor/hooks.json', 'cursor', { versioned: true, ending: orElseReply({}), entries: cursorEvents }),
      sharedSkill,
    ],
    steps: ["Trust the workspace, and switch the ai-context server on in Cursor's MCP settings."],
  },
  vscode: {
    title: 'VS Code',
    parts: [
      jsonServer('.vscode/mcp.json', { key: 'servers', typed: true }),
      sharedServer,
      jsonHooks('.github/hooks/ai-context.json', 'vscode', {
        versioned: true,
        ending: EXIT_ZERO,
        entries: copilotEvents,
      }),
      sharedSkill,
    ],
    steps: ['Trust the workspace, and trust the ai-context server when the chat first starts it.'],
  },
  gemini: {
    title: 'Gemini CLI',
    parts: [
      jsonServer('.gemini/settings.json'),
      jsonHooks('.gemini/settings.json', 'gemini', { ending: orElseReply({}), entries: geminiEvents }),
      sharedSkill,
    ],
    steps: ['Start Gemini CLI in this very folder, not in one below it, and trust the folder.'],
  },
  antigravity: {
    title: 'Antigravity',
    parts: [
      jsonServer('.agents/mcp_config.json', withRoot),
      jsonHooks('.agents/hooks.json', 'antigravity', {
        key: 'ai-context',
        ending: orElseReply({ decision: 'allow' }),
        entries: antigravityEvents,
      }),
      sharedSkill,
    ],
    steps: ["Reopen the workspace, and allow the ai-context server's tools when asked."],
  },
  windsurf: {
    title: 'Windsurf',
    parts: [jsonServer('.devin/mcp_config.json', withRoot), sharedSkill],
    steps: [
      'Cascade reads no project file: for it, add what `ai-context mcp-config windsurf` prints to `~/.codeium/windsurf/mcp_config.json`.',
      withoutHooks('Windsurf'),
    ],
  },
  cline: {
    title: 'Cline',
    parts: [jsonServer('.cline/mcp.json', withRoot), skillIn('.cline')],
    steps: [
      'If Cline does not list the server, add what `ai-context mcp-config cline` prints to its `cline_mcp_settings.json`.',
      withoutHooks('Cline'),
    ],
  },
  opencode: {
    title: 'OpenCode',
    parts: [jsonServer('opencode.json', { key: 'mcp', asOneList: true }), sharedSkill],
    steps: [withoutHooks('OpenCode')],
  },
  zed: {
    title: 'Zed',
    parts: [jsonServer('.zed/settings.json', { key: 'context_servers', ...withRoot })],
    steps: ['Trust the folder in Zed.', withoutHooks('Zed')],
  },
  kiro: {
    title: 'Kiro',
    parts: [jsonServer('.kiro/settings/mcp.json', withRoot)],
    steps: ["Switch MCP on in Kiro's settings.", withoutHooks('Kiro')],
  },
};
