import { randomUUID } from 'node:crypto';
import { isJsonObject } from '../../platform/state-format';
import type { ClientName } from '../client-names';
import { editedPaths } from './edited-paths';
import type { Dialect, HookEvent, Payload } from './event';
import { searchedNames } from './searched-names';

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

/** On Windows, Cursor writes a root as `/c:/code`. */
export function rootsOf(value: unknown): string[] {
  const roots = Array.isArray(value) ? value.flatMap((it) => textOf(it) ?? []) : [];
  return roots.map((root) => root.replace(/^\/(?=[A-Za-z]:[\\/])/, ''));
}

/** By the event's name in lower case. */
const KINDS = new Map<string, HookEvent['kind']>([
  ['sessionstart', 'start'],
  ['precompact', 'compacting'],
  ['precompress', 'compacting'],
  ['userpromptsubmit', 'prompt'],
  ['beforeagent', 'prompt'],
  ['beforesubmitprompt', 'prompt'],
  ['pretooluse', 'before-edit'],
  ['beforetool', 'before-edit'],
  ['posttooluse', 'after-edit'],
  ['aftertool', 'after-edit'],
  ['subagentstart', 'start'],
  ['stop', 'stop'],
  ['afteragent', 'stop'],
]);

/** Claude Code's payload, which most clients follow. */
function readCommon(payload: Payload, contextBeforeEdit = false): HookEvent | undefined {
  const name = textOf(payload.hook_event_name)?.toLowerCase() ?? '';
  const named = KINDS.get(name);
  const searched = named === 'after-edit' ? searchedNames(payload.tool_name, payload.tool_input) : [];
  const task = named === 'after-edit' ? taskIn(payload) : undefined;
  const kind = task ? 'after-task' : searched.length > 0 ? 'after-search' : named;
  const paths = editedPaths(payload.tool_name, payload.tool_input);
  if (!kind || (kind.endsWith('-edit') && paths.length === 0)) return undefined;
  if (kind === 'stop' && !mayGoOn(payload)) return undefined;
  const subagent = textOf(payload.agent_id) ?? (name === 'subagentstart' ? randomUUID() : '');
  const roots = rootsOf(payload.workspace_roots);
  const session = textOf(payload.conversation_id) ?? textOf(payload.session_id) ?? textOf(payload.sessionId);
  return {
    kind,
    // A subagent has a context of its own.
    session: session && session + subagent,
    conversation: session,
    task,
    isSubagent: subagent !== '',
    searched,
    cwd: textOf(payload.cwd) ?? roots[0],
    roots,
    forgets: payload.source === 'compact' || payload.source === 'clear',
    prompt: textOf(payload.prompt),
    paths,
    takesContext: kind === 'before-edit' ? contextBeforeEdit : kind !== 'compacting',
  };
}

/** Hooks and the MCP server share no id, but a hook sees what our tools reply to its conversation. */
function taskIn({ tool_name: tool, tool_response: reply }: Payload): string | undefined {
  if (!/(update_task|declare_task_scope)$/.test(String(tool))) return undefined;
  return /Scope of (task-[\da-f]{8})|(task-[\da-f]{8}) is active/
    .exec(JSON.stringify(reply ?? ''))
    ?.slice(1)
    .find(Boolean);
}

/** An agent that was already sent on once, or that the user interrupted, is left to stop. */
function mayGoOn({ stop_hook_active: wasSentOn, loop_count: loops, status = 'completed' }: Payload): boolean {
  return wasSentOn !== true && !(Number(loops) > 0) && status === 'completed';
}

const claude: Dialect = {
  asks: true,
  read: (payload) => readCommon(payload, true),
  write({ context, objection, goOn }, { hook_event_name: hookEventName }) {
    if (goOn) return { decision: 'block', reason: goOn };
    if (objection) {
      const { decision: permissionDecision, reason: permissionDecisionReason } = objection;
      return { hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason } };
    }
    return context ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : {};
  },
};

const codex: Dialect = { ...claude, asks: false, read: (payload) => readCommon(payload) };

const vscodeLocal: Dialect = {
  ...claude,
  write: (reply, payload) =>
    reply.goOn
      ? { hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason: reply.goOn } }
      : claude.write(reply, payload),
};

const gemini: Dialect = {
  asks: false,
  // It announces an automatic compression on every turn, before it knows whether one is needed.
  read: (payload) => (payload.trigger === 'auto' ? undefined : readCommon(payload)),
  write: (reply, payload) =>
    reply.goOn ? { decision: 'deny', reason: reply.goOn } : (reply.objection ?? claude.write(reply, payload)),
};

const cursor: Dialect = {
  asks: false,
  read: (payload) => readCommon(payload),
  write({ context, objection, goOn }) {
    if (goOn) return { followup_message: goOn };
    if (objection) return { permission: 'deny', user_message: objection.reason, agent_message: objection.reason };
    return context ? { additional_context: context } : {};
  },
};

/** Copilot's own payloads do not name their event. */
function copilotEvent(payload: Payload): string | undefined {
  const { toolName, toolResult, transformedPrompt, trigger, source, stopReason, agentName } = payload;
  if (toolName !== undefined) return toolResult === undefined ? 'preToolUse' : 'postToolUse';
  if (stopReason !== undefined) return agentName === undefined ? 'stop' : undefined;
  if (agentName !== undefined) return 'subagentStart';
  if (transformedPrompt !== undefined) return 'userPromptSubmit';
  if (trigger !== undefined) return 'preCompact';
  return source === undefined ? undefined : 'sessionStart';
}

const copilot: Dialect = {
  asks: true,
  read: (payload) =>
    readCommon({
      ...payload,
      hook_event_name: copilotEvent(payload),
      tool_name: payload.toolName,
      tool_input: payload.toolArgs,
      prompt: payload.prompt ?? payload.transformedPrompt,
    }),
  write({ context, objection, goOn }, { transformedPrompt }) {
    if (goOn) return { decision: 'block', reason: goOn };
    if (objection) return { permissionDecision: objection.decision, permissionDecisionReason: objection.reason };
    if (!context) return {};
    return typeof transformedPrompt === 'string'
      ? { modifiedTransformedPrompt: `${transformedPrompt}\n\n${context}` }
      : { additionalContext: context };
  },
};

const antigravity: Dialect = {
  asks: true,
  read({ conversationId, workspacePaths, toolCall, invocationNum, lastUserInput }) {
    const roots = rootsOf(workspacePaths);
    const common = {
      session: textOf(conversationId),
      cwd: roots[0],
      roots,
      takesContext: true,
      tellsEditsLater: true,
    };
    if (isJsonObject(toolCall))
      return { ...common, kind: 'before-edit', paths: editedPaths(toolCall.name, toolCall.args), takesContext: false };
    if (invocationNum === undefined) return { ...common, kind: 'start' };
    return { ...common, kind: 'prompt', prompt: textOf(lastUserInput) };
  },
  write({ context, objection }, { toolCall }) {
    // A decision is required, and its `allow` defers to the user's policy.
    if (toolCall) return objection ?? { decision: 'allow' };
    return context ? { injectSteps: [{ ephemeralMessage: context }] } : {};
  },
};

/** Cursor and Copilot also run the hooks that were written for Claude Code, so the payload has the last word. */
export function dialectOf(client: ClientName, payload: Payload): Dialect | undefined {
  if (client === 'cursor' || 'cursor_version' in payload) return cursor;
  const own = client === 'vscode' ? vscodeLocal : claude;
  if (client === 'claude-code' || client === 'vscode') return 'hook_event_name' in payload ? own : copilot;
  const others: Partial<Record<ClientName, Dialect>> = { codex, gemini, antigravity };
  return others[client];
}
