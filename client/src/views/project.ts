import { basename } from 'node:path';
import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Context } from '../context';
import { inEditorTerms } from '../editor-terms';
import { count } from '../text';
import type { TreeNode } from './tree';

type Repository = OutputOf<'status'>['repositories'][number];

function branchNode({ git }: Repository): TreeNode {
  if (!git) return { label: 'No git', icon: 'git-branch' };
  const base = git.baseBranch && git.baseBranch !== git.branch && `likely from ${git.baseBranch}`;
  const commits = git.recentCommits.map(({ hash, subject, date }) => ({
    label: subject,
    description: date.slice(0, 10),
    tooltip: `${hash}\n${subject}`,
    icon: 'git-commit',
  }));
  return {
    label: git.branch ?? 'Detached head',
    description: [git.dirty ? 'uncommitted changes' : 'clean', base].filter(Boolean).join(' · '),
    icon: 'git-branch',
    children: commits.length > 0 ? () => commits : undefined,
  };
}

function stackNodes({ stack }: Repository): TreeNode[] {
  const facts: [string, string, string[]][] = [
    ['Frameworks', 'layers', stack.frameworks],
    ['Languages', 'code', stack.languages],
    ['Runtime', 'server-process', [...stack.runtimes, ...(stack.packageManager ? [stack.packageManager] : [])]],
    ...Object.entries(stack.commands).map(([name, command]): [string, string, string[]] => [
      name[0]!.toUpperCase() + name.slice(1),
      'terminal',
      command ? [command] : [],
    ]),
  ];
  return facts
    .filter(([, , values]) => values.length > 0)
    .map(([label, icon, values]) => ({ label, icon, description: values.join(', '), tooltip: values.join(', ') }));
}

function repositoryNode(repository: Repository, isOnly: boolean): TreeNode {
  const { id, root, git, files } = repository;
  return {
    label: isOnly ? basename(root) : id,
    description: git?.branch && `${git.branch}${git.dirty ? '*' : ''}`,
    tooltip: `${root}\n${count(files, 'file')}`,
    icon: 'repo',
    children: () => [branchNode(repository), ...stackNodes(repository)],
  };
}

async function healthNodes({ server }: Context): Promise<TreeNode[]> {
  const { checks } = await server.run('doctor', {});
  const looks = {
    fail: { icon: 'error', colour: 'problemsErrorIcon.foreground' },
    warn: { icon: 'warning', colour: 'problemsWarningIcon.foreground' },
    ok: { icon: 'pass', colour: 'testing.iconPassed' },
  };
  const command = { title: 'Doctor', command: 'aiContext.doctor' };
  return Object.entries(looks).flatMap(([status, look]) =>
    checks
      .filter((check) => check.status === status)
      .map(({ message }) => ({ label: inEditorTerms(message), ...look, command })),
  );
}

export async function projectNodes(context: Context): Promise<TreeNode[]> {
  const { repositories, files, routes, tables } = await context.server.run('status', {});
  const health = await healthNodes(context);
  const findings = health.filter(({ icon }) => icon !== 'pass').length;
  return [
    ...repositories.map((repository) => repositoryNode(repository, repositories.length === 1)),
    {
      label: 'Index',
      description: [count(files, 'file'), count(routes, 'route'), count(tables, 'table')].join(', '),
      icon: 'list-tree',
    },
    {
      label: 'Health',
      description: findings > 0 ? count(findings, 'finding') : 'good',
      icon: health[0]?.icon,
      colour: health[0]?.colour,
      children: () => health,
    },
  ];
}
