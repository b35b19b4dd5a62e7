import type { IndexedFile } from '../../model/graph';
import type { Project } from '../../model/project';
import type { ProjectIndex } from '../../model/project-index';
import { matchPatterns } from '../../project/exclusions';

const INSTRUCTIONS =
  /(^|\/)((CLAUDE|AGENTS|GEMINI)(\.local|\.override)?\.md|SKILL\.md|\.(cursor|windsurf|cline)rules|\.github\/copilot-instructions\.md|(\.(claude|cursor|agents?|codex|gemini|windsurf|devin|cline|github)\/(rules|skills|instructions|commands|agents)|\.clinerules)\/.*\.mdc?)$/i;

/** What agents are told to read, and the other Markdown that `patterns` or the configuration name. */
export function documentsToCheck(project: Project, index: ProjectIndex, patterns: readonly string[]): IndexedFile[] {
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
