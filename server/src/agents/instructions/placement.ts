import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Project } from '../../model/project';
import { ancestorsOf, pathWithin, realPath, statIfPresent } from '../../platform/files';
import { findGitFolders } from '../../platform/git';
import { readProjectFile } from '../../project/read-file';
import { type InstructionFile, readInstructionFile, withImports } from './instruction-file';

interface Agent {
  /** Files of its own; the block goes into the first that exists. */
  files: string[];
  /** What else shows that the project uses it. */
  signs: string[];
  /** Whether it reads AGENTS.md beside its own files, only where it has none, or never. */
  readsShared: 'also' | 'otherwise' | 'never';
  followsImports?: true;
}

const SHARED = 'AGENTS.md';
const PERSONAL = ['CLAUDE.local.md', 'AGENTS.override.md'];

const AGENTS = {
  cursor: { files: ['.cursorrules'], signs: ['.cursor'], readsShared: 'also' },
  copilot: { files: ['.github/copilot-instructions.md'], signs: ['.github/instructions'], readsShared: 'also' },
  windsurf: { files: ['.windsurfrules'], signs: ['.windsurf', '.devin'], readsShared: 'also' },
  cline: { files: ['.clinerules'], signs: ['.clinerules', '.cline'], readsShared: 'also' },
  antigravity: { files: ['GEMINI.md'], signs: ['.agents/rules', '.agent/rules'], readsShared: 'also' },
  codex: { files: ['AGENTS.override.md'], signs: ['.codex'], readsShared: 'otherwise' },
  claude: {
    files: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'],
    signs: ['.claude'],
    readsShared: 'otherwise',
    followsImports: true,
  },
  gemini: { files: ['GEMINI.md'], signs: ['.gemini/settings.json'], readsShared: 'never', followsImports: true },
} satisfies Record<string, Agent>;

/** Every file that holds the block or should, each once: the fewest with which all the project's agents load it. */
export function placeBlock(project: Project): InstructionFile[] {
  const targets = new Map<string, InstructionFile>();
  placeIn(project, project.root, targets);
  // An agent started in one of the repositories looks no higher.
  // One that the configuration places outside the root is never written to.
  for (const { root, fromWorkspace } of project.repositories) {
    if ((fromWorkspace || pathWithin(project.root, root)) && findGitFolders(root)) placeIn(project, root, targets);
  }
  return [...targets.values()];
}

function placeIn(project: Project, folder: string, targets: Map<string, InstructionFile>): void {
  const kindOf = (name: string): ReturnType<typeof statIfPresent> =>
    statIfPresent(join(folder, name), { followLinks: false });
  const exists = (name: string): boolean => kindOf(name)?.isDirectory() === false;
  const read = (name: string): InstructionFile => readInstructionFile(project, join(folder, name));
  const add = (file: InstructionFile): unknown => targets.set(file.path, file);

  const agents = Object.values<Agent>({ ...AGENTS, gemini: geminiIn(project, folder) })
    .map((agent) => ({ ...agent, own: agent.files.filter(exists) }))
    .filter(({ own, signs }) => own.length > 0 || signs.some(kindOf));
  const hasTeamFile = agents.some(({ own }) => own.some((name) => !PERSONAL.includes(name)));
  const needsShared = agents.some(({ own, readsShared }) => own.length === 0 && readsShared !== 'never');
  const usesShared = exists(SHARED) || needsShared || (!hasTeamFile && folder === project.root);
  if (usesShared) add(read(SHARED));

  for (const { own, files, readsShared, followsImports } of agents) {
    const loaded = own.map(read).flatMap((file) => (followsImports ? withImports(project, file) : [file]));
    for (const file of loaded) if (file.content && file.content.place.state !== 'absent') add(file);
    const getsShared = usesShared && (readsShared === 'also' || (readsShared === 'otherwise' && own.length === 0));
    if (!getsShared && !loaded.some(({ path }) => targets.has(path))) add(read(own[0] ?? files[0] ?? SHARED));
  }
}

/** Gemini CLI's settings can swap GEMINI.md for other files. */
function geminiIn(project: Project, folder: string): Agent {
  const path = join(folder, '.gemini', 'settings.json');
  const anyRepository = project.repositories[0]?.id ?? '';
  const settings = readProjectFile(project, anyRepository, path);
  const value = /^[^/\n]*"(?:fileName|contextFileName)"\s*:\s*("[^"]*"|\[[^\]]*\])/m.exec(settings ?? '')?.[1];
  const files = value?.match(/(?<=")[\w.-]+\.md(?=")/gi);
  return files ? { ...AGENTS.gemini, files, readsShared: files.includes(SHARED) ? 'also' : 'never' } : AGENTS.gemini;
}

/** A file above the project that keeps Claude Code from reading the project's AGENTS.md. */
export function claudeFileAbove({ root }: Project): string | undefined {
  const fileIn = (folder: string): string | undefined =>
    AGENTS.claude.files.map((name) => join(folder, name)).find((path) => statIfPresent(path)?.isFile());
  if (fileIn(root) || !statIfPresent(join(root, SHARED))) return undefined;
  // The one in the home folder's .claude is the user's own, and hides nothing.
  const personal = join(realPath(homedir()), '.claude', 'CLAUDE.md');
  return [...ancestorsOf(root)].map(fileIn).find((path) => path !== undefined && path !== personal);
}
