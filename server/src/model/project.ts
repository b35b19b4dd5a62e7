import type { ReviewSettings } from './review';
import type { CallRule } from './rules';

/** The parsed `ai-context.yaml`, with defaults filled in. */
export interface ProjectConfig {
  name?: string;
  commands: Commands;
  keyPaths: Record<string, string>;
  offLimits: string[];
  conventions: string[];
  tokenBudget: number;
  exclude: string[];
  /** Markdown files to check besides the instruction files. */
  documents: string[];
  /** By topic, the file that replaces our guidance. */
  practices: Record<string, string>;
  env: Record<string, string>;
  rules: CallRule[];
  review: ReviewSettings;
  analysis: { provider: string; model?: string };
  share?: string;
  /** Other projects' shared folders, which are only read. */
  shareFrom: string[];
}

export interface Commands {
  run?: string;
  test?: string;
  build?: string;
  lint?: string;
}

export interface Repository {
  /** The same in every worktree of the project, and after the project is moved. */
  id: string;
  /** Absolute real path. It may not exist; `doctor` reports that. */
  root: string;
  type?: string;
  branchPolicy?: 'dev-only';
  /** Whether it is a git checkout, or a folder of one. */
  isGit: boolean;
  /** It belongs to the project only because an editor's workspace holds it. */
  fromWorkspace?: true;
}

/** One checkout of a project. */
export interface Project {
  name: string;
  /** Absolute real path. */
  root: string;
  config: ProjectConfig;
  repositories: Repository[];
}

/** Where a checkout's state lives. */
export interface StateLocation {
  projectId: string;
  /** This checkout's index. */
  stateDir: string;
  /** Records that all worktrees of the project share. */
  recordsDir: string;
  isMainCheckout: boolean;
}

export interface Stack {
  runtimes: string[];
  languages: string[];
  frameworks: string[];
  packageManager?: string;
  commands: Commands;
}

export interface Commit {
  hash: string;
  date: string;
  subject: string;
}

export interface GitState {
  /** Absent on a detached head. */
  branch?: string;
  /** Absent before the first commit. */
  head?: string;
  dirty: boolean;
  recentCommits: Commit[];
  baseBranch?: string;
}

/** All that import resolution reads of a `package.json`, besides its name. */
export const RESOLVING_FIELDS = ['source', 'module', 'main', 'types', 'exports', 'imports'] as const;

/** A package that a repository declares in a `package.json`, `pyproject.toml` or requirements file. */
export interface PackageInfo {
  repo: string;
  /** The manifest, relative to the repository. */
  path: string;
  ecosystem: 'npm' | 'python';
  name?: string;
  /** A hash of its `RESOLVING_FIELDS`, without `subpaths`. */
  entryPoints?: string;
  /** A hash of each entry of `exports` that serves one specifier, such as `./server`. */
  subpaths?: Record<string, string>;
  /** Every declared dependency, with the manifest's line that names it. */
  dependencies: { name: string; range: string; line: number }[];
}

export interface SkippedFile {
  repo: string;
  path: string;
  reason: string;
}
