import { basename, join, posix } from 'node:path';
import { UserError } from '../model/errors';
import type { Commands, ProjectConfig } from '../model/project';
import type { ReviewSettings } from '../model/review';
import { type CallRule, RULE_EFFECTS } from '../model/rules';
import { pathWithin, readTextIfPresent, realPath, statIfPresent } from '../platform/files';
import { looksSecret, REDACTED, redactSecrets } from '../text/redact';
import { CONFIG_SHAPE, DEFAULT_TOKEN_BUDGET } from './config-shape';
import { isSecretPath, MAX_FILE_BYTES } from './file-kinds';

export const CONFIG_FILE = 'ai-context.yaml';
/** The other usual ending is read too: ignoring the file would ignore its `exclude`. */
export const CONFIG_FILES = [CONFIG_FILE, 'ai-context.yml'];
/** The id of a repository that is the project's root. A folder's name would change with a rename and in a worktree. */
export const ROOT_REPOSITORY = 'root';

export interface DeclaredRepository {
  id: string;
  /** As written, with `/`. */
  path: string;
  type?: string;
  branchPolicy?: 'dev-only';
}

export interface LoadedConfig {
  config: ProjectConfig;
  /** Empty when the file names none. */
  repositories: DeclaredRepository[];
}

/** The file as `CONFIG_SHAPE` lets it through. */
interface ConfigFile {
  project?: {
    name?: string;
    commands?: Commands;
    key_paths?: Record<string, string>;
    off_limits?: string[];
    conventions?: string[];
    token_budget?: number;
  };
  repositories?: { id?: string; path: string; type?: string; branch_policy?: 'dev-only' }[];
  exclude?: string[];
  documents?: string[];
  practices?: Record<string, string>;
  env?: Record<string, string>;
  rules?: CallRule[];
  review?: Partial<Omit<ReviewSettings, 'onStop'>> & { on_stop?: boolean };
  analysis?: { provider?: string; model?: string };
  share?: string;
  share_from?: string[];
}

export function findConfigFile(folder: string): string | undefined {
  return CONFIG_FILES.map((name) => join(folder, name)).find((path) => statIfPresent(path)?.isFile());
}

/** The defaults where `root` has no configuration file. */
export async function loadConfig(root: string): Promise<LoadedConfig> {
  const path = findConfigFile(root);
  if (!path) return { config: withDefaults({}), repositories: [] };
  const refuse = (problem: string, remedy: string): never => {
    throw new UserError('configuration', `${basename(path)}:1: ${problem}`, remedy);
  };
  const target = pathWithin(root, realPath(path));
  if (target === undefined || isSecretPath(target)) {
    refuse('It is a link that leaves the project or leads to a secret file.', 'Put the file itself there.');
  }
  if ((statIfPresent(path)?.size ?? 0) > MAX_FILE_BYTES) refuse('The file is larger than 1 MB.', 'Shorten it.');
  return parseConfig(readTextIfPresent(path) ?? refuse('The file is not text.', 'Save it as UTF-8.'), basename(path));
}

export async function parseConfig(text: string, fileName: string = CONFIG_FILE): Promise<LoadedConfig> {
  const { ConfigReader } = await import('./config-reader');
  const reader = new ConfigReader(text, fileName);
  const file = (reader.read(CONFIG_SHAPE) ?? {}) as ConfigFile;
  const repositories: DeclaredRepository[] = [];
  for (const entry of file.repositories ?? []) {
    const path = cleanPath(entry.path);
    const id = entry.id ?? (path === '.' ? ROOT_REPOSITORY : repositoryIdFor(posix.basename(path)));
    if (repositories.some((other) => other.id === id)) {
      throw reader.errorIn(entry, `Two repositories have the id "${id}".`, 'Give each its own "id".');
    }
    if (repositories.some((other) => other.path === path)) {
      throw reader.errorIn(entry, `Two repositories have the path "${path}".`, 'Keep one of them.');
    }
    const { type, branch_policy: branchPolicy } = entry;
    repositories.push({ id, path, ...(type && { type }), ...(branchPolicy && { branchPolicy }) });
  }
  const rules = file.rules?.map((rule) => {
    if (!RULE_EFFECTS.some((effect) => effect in rule))
      throw reader.errorIn(rule, `The rule for ${rule.call} says nothing.`, `Add one of: ${RULE_EFFECTS.join(', ')}.`);
    const call = rule.call.replaceAll('\\', '/').replace(/^\.\/|\(\)$/g, '');
    return { ...rule, call, line: reader.lineOf(rule) };
  });
  return { config: withDefaults({ ...file, rules }), repositories };
}

export function repositoryIdFor(folderName: string): string {
  return folderName.normalize().replace(/[\s:#/\\]+/g, '-') || 'repository';
}

export function withDefaults({
  project = {},
  exclude = [],
  documents = [],
  practices = {},
  env = {},
  rules = [],
  review: { rules: severities = {}, accept = [], on_stop: onStop = true } = {},
  analysis,
  share,
  share_from = [],
}: ConfigFile): ProjectConfig {
  return {
    ...(project.name && { name: project.name }),
    commands: redactedValues(project.commands ?? {}),
    keyPaths: project.key_paths ?? {},
    offLimits: (project.off_limits ?? []).map(cleanPattern),
    conventions: (project.conventions ?? []).map(redactSecrets),
    tokenBudget: project.token_budget ?? DEFAULT_TOKEN_BUDGET,
    exclude: exclude.map(cleanPattern),
    documents: documents.map(cleanPattern),
    practices,
    env: redactedValues(env),
    rules,
    review: { rules: severities, accept, onStop },
    analysis: { provider: 'heuristic', ...analysis },
    ...(share && { share: cleanPath(share) }),
    shareFrom: share_from.map(cleanPath),
  };
}

/** These are repeated in briefings and stored with the index. */
function redactedValues<T extends object>(settings: T): T {
  const entries = Object.entries(settings).map(([name, value]: [string, string]) => {
    const clean = redactSecrets(value);
    return [name, clean === value && looksSecret(value, name) ? REDACTED : clean];
  });
  return Object.fromEntries(entries) as T;
}

function cleanPath(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/')).replace(/(?<=.)\/$/, '');
}

/** People write `./legacy` and `src\legacy`, which gitignore syntax would silently match with nothing. */
function cleanPattern(pattern: string): string {
  const isWindowsPath = !pattern.includes('/') && /[\w.]\\(?:[\w.]|\*|$)/.test(pattern);
  return (isWindowsPath ? pattern.replaceAll('\\', '/') : pattern).replace(/^(!?)\.\//, '$1/');
}
