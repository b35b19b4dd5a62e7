import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathWithin, realPath } from '../../platform/files';
import { isJsonObject, parseJsonObject } from '../../platform/state-format';

/** Some clients ignore matchers and send every tool's calls, and reading is never objected to. */
const EDITING_TOOL =
  /^(?:(?:multi|notebook)?edit|write|delete|create|replace|str_?replace\w*|apply_?patch|(?:write|create|edit|delete)_(?:to_|notebook_)?file|(?:multi_)?replace_(?:string_in_file|file_content)|insert_edit_into_file)$/i;
const PATH_FIELDS = ['file_path', 'filePath', 'notebook_path', 'path', 'target_file', 'TargetFile'];
const PATCH_FIELDS = ['command', 'input', 'patch'];
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** Where clients keep their own plans and notes, below the home folder. */
const AGENT_NOTES =
  /^(?:\.claude\/(?:plans|projects\/[^/]+\/memory|agent-memory)|\.codex\/memories|\.cursor\/plans|\.copilot\/session-state|\.gemini\/(?:tmp|antigravity[\w-]*\/brain))\//;

/** The files that a tool call writes, as it spells them. */
export function editedPaths(tool: unknown, given: unknown): string[] {
  if (typeof tool !== 'string' || !EDITING_TOOL.test(tool)) return [];
  const input = typeof given === 'string' ? (parseJsonObject(given) ?? { patch: given }) : given;
  if (!isJsonObject(input) || input.command === 'view') return [];
  const edits = [input, ...(Array.isArray(input.replacements) ? input.replacements.filter(isJsonObject) : [])];
  const named = edits.flatMap((edit) => PATH_FIELDS.map((field) => edit[field]));
  const patched = PATCH_FIELDS.map((field) => input[field]).flatMap((patch) =>
    typeof patch === 'string' ? [...patch.matchAll(PATCHED_FILE)].map(([, path]) => path?.trim()) : [],
  );
  return [...new Set([...named, ...patched])].filter(
    (path): path is string => typeof path === 'string' && /^[^\0]+$/.test(path),
  );
}

/** Such a file is outside every project, but refusing it would break the client's plan mode or memory. */
export function isAgentNote(path: string, folder: string): boolean {
  if (path.split(/[\\/]/).includes('..')) return false;
  const absolute = realPath(resolve(folder, path));
  const claude = process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
  const inClaude = pathWithin(realPath(claude), absolute);
  return AGENT_NOTES.test(inClaude ? `.claude/${inClaude}` : (pathWithin(realPath(homedir()), absolute) ?? ''));
}
