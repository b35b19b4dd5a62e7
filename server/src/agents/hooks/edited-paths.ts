import { isJsonObject, parseJsonObject } from '../../platform/state-format';

/** Some clients ignore matchers and send every tool's calls, and reading is never objected to. */
const EDITING_TOOL =
  /^(?:(?:multi|notebook)?edit|write|delete|create|replace|str_?replace\w*|apply_?patch|(?:write|create|edit|delete)_(?:to_|notebook_)?file|(?:multi_)?replace_(?:string_in_file|file_content)|insert_edit_into_file)$/i;
const PATH_FIELDS = ['file_path', 'filePath', 'notebook_path', 'path', 'target_file', 'TargetFile'];
const PATCH_FIELDS = ['command', 'input', 'patch'];
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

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
