import * as z from 'zod';
import { readManifest } from '../../store/manifest';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { count } from '../../text/plural';
import { defineOperation } from '../operation';
import { publish } from '../session/publish';
import { describeRepositories, type RepositoryReport } from '../session/repositories';
import { repositoryWarnings } from './indexing/report';

export const status = defineOperation({
  description: "Show the project's repositories, their branches and stacks, and where the state is.",
  input: z.object({}),
  command: { example: 'ai-context status' },
  async run(session, _input, call) {
    const { projectId, stateDir, recordsDir } = await session.state();
    const index = await session.index(call);
    // Agents are sent here for the JSON files, which a worktree that indexed itself does not have yet.
    if (!readManifest(stateDir)) await publish(session, index, call);
    const { name, root } = session.project;
    const { route: routes, table: tables } = index.surface().nodes;
    return {
      projectId,
      name,
      root,
      stateDir,
      recordsDir,
      updatedAt: index.documents.meta?.updatedAt,
      files: index.files().length,
      routes: routes.length,
      tables: tables.length,
      skipped: [...index.skipped()],
      repositories: await describeRepositories(session.project, index),
      warnings: repositoryWarnings(session),
    };
  },
  render: (project) =>
    [
      `# ${escapeMarkdown(project.name)}`,
      '',
      `${count(project.files, 'file')}, ${count(project.routes, 'route')}, ${count(project.tables, 'table')}; ${project.skipped.length} skipped.`,
      ...project.repositories.flatMap(renderRepository),
      ...project.warnings.flatMap((warning) => ['', `Warning: ${escapeMarkdown(warning)}`]),
      '',
      `State: ${inlineCode(project.stateDir)}`,
      ...(project.recordsDir === project.stateDir ? [] : [`Records: ${inlineCode(project.recordsDir)}`]),
    ].join('\n'),
});

export function renderRepository({ id, type, git, gitProblem, stack, files }: RepositoryReport): string[] {
  const parts = [
    ...new Set([...stack.runtimes, ...stack.languages, ...stack.frameworks, stack.packageManager ?? '']),
  ].filter(Boolean);
  const branch = git?.branch === undefined ? 'a detached head' : inlineCode(git.branch);
  const base = git?.baseBranch && git.baseBranch !== git.branch ? `, likely from ${inlineCode(git.baseBranch)}` : '';
  const commands = Object.entries(stack.commands) as [string, string | undefined][];
  return [
    '',
    `## ${escapeMarkdown(id)}${type ? ` (${escapeMarkdown(type)})` : ''}`,
    `- ${count(files, 'file')}; ${git ? `on ${branch}${base}, ${git.dirty ? 'with uncommitted changes' : 'clean'}` : escapeMarkdown(gitProblem ?? 'no git')}`,
    ...(parts.length ? [`- Stack: ${escapeMarkdown(parts.join(', '))}`] : []),
    ...commands.flatMap(([name, command]) => (command ? [`- ${name}: ${inlineCode(command)}`] : [])),
  ];
}
