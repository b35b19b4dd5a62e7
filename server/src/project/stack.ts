import { posix } from 'node:path';
import type { PackageInfo, Project, Repository, Stack } from '../model/project';
import { statIfPresent } from '../platform/files';
import { KNOWN_FRAMEWORKS } from './known-frameworks';
import { readProjectFile } from './read-file';
import { detectToolchains, makeTargets, type ProjectFolder } from './toolchains';

/** Formats that nearly every repository has, and that say nothing about its stack. */
const NOT_A_LANGUAGE = new Set(['text', 'markdown', 'json', 'yaml', 'toml', 'xml', 'ini', 'csv', 'svg']);

/** What one repository is built with. `files` are its own; of `packages`, other repositories' are passed over. */
export function detectStack(
  project: Project,
  repository: Repository,
  files: readonly { path: string; language: string }[],
  packages: readonly PackageInfo[],
): Stack {
  const own = packages.filter(({ repo, path }) => repo === repository.id && !isSample(path));
  const languages = languagesByUse(files.filter(({ path }) => !isSample(path)));
  const folderAt = (path: string): ProjectFolder => ({
    path,
    has: (name) => statIfPresent(posix.join(repository.root, path, name)) !== undefined,
    read: (name) => readProjectFile(project, repository.id, posix.join(path, name)),
  });
  const toolchains = detectToolchains(folderAt, own, languages);
  const packageManager = toolchains.find((toolchain) => toolchain.packageManager)?.packageManager;
  // The commands in the configuration are run from the project's root.
  const isTheProject = repository.root === project.root || project.repositories.length === 1;
  return {
    runtimes: [...new Set(toolchains.map(({ runtime }) => runtime))],
    languages,
    frameworks: frameworksOf(own),
    ...(packageManager && { packageManager }),
    commands: Object.assign(
      {},
      ...toolchains.toReversed().map(({ commands }) => commands),
      makeTargets(folderAt('.')),
      toolchains[0]?.isDeclared ? toolchains[0].commands : {},
      isTheProject ? project.config.commands : {},
    ) as Stack['commands'],
  };
}

/** What examples and fixtures depend on is not what the repository is built with. */
function isSample(path: string): boolean {
  return /(?:^|\/)(?:examples?|samples?|templates?|(?:__)?(?:test[-_]?)?fixtures?(?:__)?|test[-_]?data|playgrounds?|benchmarks?)\//i.test(
    path,
  );
}

function languagesByUse(files: readonly { language: string }[]): string[] {
  const counts = new Map<string, number>();
  for (const { language } of files)
    if (!NOT_A_LANGUAGE.has(language)) counts.set(language, (counts.get(language) ?? 0) + 1);
  return [...counts].sort(([a, inA], [b, inB]) => inB - inA || (a < b ? -1 : 1)).map(([language]) => language);
}

function frameworksOf(packages: readonly PackageInfo[]): string[] {
  const used = new Set(
    packages.flatMap(({ ecosystem, dependencies }) => dependencies.map(({ name }) => `${ecosystem}:${name}`)),
  );
  const labels = Object.entries(KNOWN_FRAMEWORKS).flatMap(([ecosystem, known]) =>
    Object.entries(known).flatMap(([name, label]) => (used.has(`${ecosystem}:${name}`) ? [label] : [])),
  );
  return [...new Set(labels)];
}
