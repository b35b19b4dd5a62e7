import { relative, sep } from 'node:path';
import type { Project, Repository } from '../../model/project';
import type { ProjectIndex } from '../../model/project-index';
import { listIfPresent } from '../../platform/files';
import { matchPatterns } from '../../project/exclusions';

const INSTRUCTIONS =
  /(^|\/)((CLAUDE|AGENTS|GEMINI)(\.local|\.override)?\.md|SKILL\.md|\.(cursor|windsurf|cline)rules|\.github\/copilot-instructions\.md|(\.(claude|cursor|agents?|codex|gemini|windsurf|devin|cline|github)\/(rules|skills|instructions|commands|agents)|\.clinerules)\/.*\.mdc?)$/i;

export function isInstructionFile(path: string): boolean {
  return INSTRUCTIONS.test(path);
}

export interface MarkdownFile {
  repo: string;
  path: string;
  hash?: string;
  /** Set for one that lies above its repository: how the paths in it that lead there begin. */
  prefix?: string;
}

/** What agents are told to read, and the other Markdown that `patterns` or the configuration name. */
export function documentsToCheck(project: Project, index: ProjectIndex, patterns: readonly string[]): MarkdownFile[] {
  const wanted = [...project.config.documents, ...patterns];
  return project.repositories.flatMap((repository) => {
    const isWanted = matchPatterns(wanted, project.root, repository);
    return index
      .files()
      .filter(
        ({ repo, path, language, role }) =>
          repo === repository.id &&
          ((INSTRUCTIONS.test(path) && role !== 'test') || (language === 'markdown' && isWanted(path))),
      );
  });
}

/** The instruction files beside a project's repositories, which no index holds, as this repository sees them. */
export function documentsAbove(project: Project, { id, root }: Repository): MarkdownFile[] {
  if (project.repositories.some((it) => it.root === project.root)) return [];
  const way = (from: string, to: string): string => `${relative(from, to).replaceAll(sep, '/')}/`;
  return listIfPresent(project.root)
    .filter((name) => INSTRUCTIONS.test(name))
    .map((name) => ({ repo: id, path: way(root, project.root) + name, prefix: way(project.root, root) }));
}
