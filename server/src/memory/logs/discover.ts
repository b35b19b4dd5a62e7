import { hash } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import type { MemoryAgent } from '../../model/memory';
import { listIfPresent, readTextIfPresent, statIfPresent } from '../../platform/files';
import { parseJsonObject } from '../../platform/state-format';
import { compareText } from '../../text/order';
import { claude, cursor, cursorText } from './claude';
import { codex, codexHistory } from './codex';
import { antigravity, antigravityArtifact, gemini } from './gemini';
import { type LogFormat, objectOf, pathOf, stringOf } from './log';
import { copilot, vscode } from './vscode';

export interface Log {
  path: string;
  format: LogFormat;
  /** Where the conversation took place, if that is known without reading the log. */
  folder?: string;
  /** The same folder in the main checkout, if `folder` was in a worktree that is gone. */
  mainFolder?: string;
  /** Another log that took place in the same folder. */
  beside?: Log;
}

export const TRANSCRIPT = join('.system_generated', 'logs', 'transcript.jsonl');

const homeOf = (variable: string, ...usual: string[]): string =>
  resolve(process.env[variable]?.trim() || join(homedir(), ...usual));
const geminiHome = (): string => join(homeOf('GEMINI_CLI_HOME'), '.gemini');

/** Each agent's logs. `known` are folders to try where an agent keeps only a hash of one. */
export const FINDERS: Record<MemoryAgent, (known: string[]) => Log[]> = {
  'claude-code': () => filesIn(join(homeOf('CLAUDE_CONFIG_DIR', '.claude'), 'projects'), /\.jsonl$/, 5).map(as(claude)),
  codex() {
    const home = homeOf('CODEX_HOME', '.codex');
    const all = new Set(
      ['sessions', 'archived_sessions'].flatMap((it) => filesIn(join(home, it), /\.jsonl(\.zst)?$/, 4)),
    );
    const rollouts = [...all].filter((path) => !(path.endsWith('.zst') && all.has(path.slice(0, -4))));
    // Names begin with the time, so a parent comes before its forks.
    rollouts.sort((a, b) => compareText(basename(a), basename(b)));
    return [...rollouts.map(as(codex)), ...filesIn(home, /^history\.jsonl$/, 1).map(as(codexHistory))];
  },
  gemini(known) {
    const { projects } = parseJsonObject(readTextIfPresent(join(geminiHome(), 'projects.json'))) ?? {};
    const named = Object.entries(objectOf(projects));
    const folders = new Map<unknown, string>(named.map(([folder, slug]) => [slug, folder]));
    for (const folder of [...known, ...folders.values()]) folders.set(hash('sha256', folder, 'hex'), folder);
    return foldersIn(join(geminiHome(), 'tmp')).flatMap((it) => {
      const folder = readTextIfPresent(join(it, '.project_root'))?.trim() || folders.get(basename(it));
      return filesIn(join(it, 'chats'), /\.jsonl?$/, 2).map((path) => ({ path, format: gemini, folder }));
    });
  },
  antigravity: () =>
    ['antigravity', 'antigravity-cli', 'antigravity-ide'].flatMap((name) => {
      const home = join(geminiHome(), name);
      const history = (readTextIfPresent(join(home, 'history.jsonl')) ?? '').split('\n').map(parseJsonObject);
      const workspaces = new Map(history.map((line) => [line?.conversationId, stringOf(line?.workspace)]));
      return foldersIn(join(home, 'brain')).flatMap((it) => {
        const workspace = workspaces.get(basename(it));
        const folder = workspace && pathOf(workspace);
        const beside = statIfPresent(join(it, TRANSCRIPT)) && {
          path: join(it, TRANSCRIPT),
          format: antigravity,
          folder,
        };
        const artifacts = filesIn(it, /\.md$/, 1).map((path) => ({
          path,
          format: antigravityArtifact,
          folder,
          beside,
        }));
        return beside ? [beside, ...artifacts] : artifacts;
      });
    }),
  cursor: (known) =>
    foldersIn(join(homedir(), '.cursor', 'projects')).flatMap((it) => {
      const paths = filesIn(join(it, 'agent-transcripts'), /\.(?:jsonl|txt)$/, 3);
      const slug = slugOf(basename(it));
      const folder = paths.length ? (known.find((path) => slugOf(path) === slug) ?? folderOfSlug(slug)) : undefined;
      return paths.map((path) => ({ path, format: path.endsWith('.txt') ? cursorText : cursor, folder }));
    }),
  vscode: () =>
    editorDataFolders()
      .flatMap((data) => foldersIn(join(data, 'User', 'workspaceStorage')))
      .flatMap((it) => {
        const paths = filesIn(join(it, 'chatSessions'), /\.jsonl?$/, 1);
        const about = paths.length ? parseJsonObject(readTextIfPresent(join(it, 'workspace.json'))) : undefined;
        const named = stringOf(about?.folder ?? about?.workspace);
        const folder =
          named && pathOf(named).replace(/^vscode-remote:\/\/[^/]*(.*)/, (_, path: string) => pathOf(`file://${path}`));
        return paths.map((path) => ({ path, format: vscode, folder }));
      }),
  copilot: () => filesIn(join(homeOf('COPILOT_HOME', '.copilot'), 'session-state'), /\.jsonl$/, 2).map(as(copilot)),
};

/** For a log that does not name its conversation. */
export function conversationOf(path: string): string {
  return /[\\/]brain[\\/]([^\\/]+)[\\/]/.exec(path)?.[1] ?? basename(path).replace(/(?:\.\w+)+$/, '');
}

const as =
  (format: LogFormat) =>
  (path: string): Log => ({ path, format });

/** A folder that may not be listed holds no logs of this user's. */
function entriesOf(folder: string): string[] {
  try {
    return listIfPresent(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function foldersIn(folder: string): string[] {
  return entriesOf(folder).filter((path) => statIfPresent(path)?.isDirectory());
}

function filesIn(folder: string, name: RegExp, depth: number): string[] {
  return entriesOf(folder).flatMap((path) => {
    if (name.test(basename(path))) return statIfPresent(path)?.isFile() ? [path] : [];
    return depth > 1 ? filesIn(path, name, depth - 1) : [];
  });
}

function slugOf(path: string): string {
  return (path.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
}

/** Cursor turns a path's separators into dashes; the disk tells which dashes those were. */
function folderOfSlug(slug: string, from?: string): string | undefined {
  if (from === undefined)
    return process.platform === 'win32' ? folderOfSlug(slug.slice(2), `${slug[0]}:\\`) : folderOfSlug(slug, '/');
  for (const path of entriesOf(from)) {
    const name = slugOf(basename(path));
    const found = name === slug ? path : slug.startsWith(`${name}-`) && folderOfSlug(slug.slice(name.length + 1), path);
    if (found) return found;
  }
  return undefined;
}

function editorDataFolders(): string[] {
  const base =
    process.platform === 'darwin'
      ? join(homedir(), 'Library', 'Application Support')
      : process.platform === 'win32'
        ? homeOf('APPDATA', 'AppData', 'Roaming')
        : homeOf('XDG_CONFIG_HOME', '.config');
  const desktop = ['Code', 'Code - Insiders', 'VSCodium'].map((name) => join(base, name));
  return [
    ...desktop,
    join(homedir(), '.vscode-server', 'data'),
    join(homeOf('XDG_DATA_HOME', '.local', 'share'), 'code-server'),
  ];
}
