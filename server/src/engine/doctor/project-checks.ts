import { basename } from 'node:path';
import { applyInstructions, instructionStatus, planInstructions } from '../../agents/instructions';
import { claudeFileAbove } from '../../agents/instructions/placement';
import { hasConsent, NO_CONSENT } from '../../knowledge/providers/consent';
import { messageOf } from '../../model/errors';
import { runGit } from '../../platform/git';
import { CONFIG_FILE, findConfigFile } from '../../project/config';
import { branchPolicyWarning } from '../../project/git-state';
import { missingRepositoryWarning } from '../../project/repositories';
import { count } from '../../text/plural';
import type { CheckContext, Diagnosis } from './check';

export function checkConfiguration({ session }: CheckContext): Diagnosis {
  const file = findConfigFile(session.project.root);
  return {
    status: 'ok',
    message: file ? `${basename(file)} is valid.` : `There is no ${CONFIG_FILE}; the defaults apply.`,
  };
}

export function checkInitialized({ session, state }: CheckContext): Diagnosis {
  if (state) return { status: 'ok', message: `${session.project.name} is initialized.` };
  const remedy = 'Run "ai-context init", or "AI Context: Initialize" in the editor.';
  return { status: 'fail', message: `${session.project.root} is not initialized. ${remedy}` };
}

export async function checkRepositories({ session }: CheckContext): Promise<Diagnosis> {
  const { repositories } = session.project;
  const missing = repositories.filter(missingRepositoryWarning);
  const problems = repositories.flatMap((repository) => {
    const { root, isGit } = repository;
    const warning = missingRepositoryWarning(repository);
    if (warning) return warning;
    return isGit
      ? []
      : `${root} has no git, so branches and history are unknown. Run "git init" there if you want them.`;
  });
  for (const { root } of repositories.filter(({ isGit }) => isGit)) {
    // It opens the repository and reads git's index, and lists nothing.
    await runGit(root, 'ls-files', ['--', '.git']).catch((error: unknown) => problems.push(messageOf(error)));
  }
  if (problems.length === 0) return { status: 'ok', message: `Found ${count(repositories.length, 'git repository')}.` };
  return { status: missing.length > 0 ? 'fail' : 'warn', message: problems.join(' ') };
}

export function checkBranchPolicy({ session }: CheckContext): Diagnosis {
  const warnings = session.project.repositories.flatMap((repository) => branchPolicyWarning(repository) ?? []);
  if (warnings.length === 0) return { status: 'ok', message: 'No branch policy is broken.' };
  return { status: 'warn', message: warnings.join(' ') };
}

export function checkInstructions({ session: { project }, state }: CheckContext): Diagnosis | undefined {
  if (!state) return undefined;
  const { current, outdated, missing, problems } = instructionStatus(project);
  const messages = problems.map(({ message }) => message);
  // A missing block may have been deleted on purpose, so only `init` puts it back.
  if (missing.length > 0)
    messages.push(`The instruction block is missing from ${missing.join(', ')}. Run "ai-context init" to add it.`);
  if (outdated.length > 0)
    messages.push(`The instruction block in ${outdated.join(', ')} is outdated. Run "ai-context doctor --fix".`);
  const above = claudeFileAbove(project);
  if (above)
    messages.push(
      `Because of ${above}, Claude Code does not read AGENTS.md here. Put a CLAUDE.md that says "@AGENTS.md" beside it.`,
    );
  if (messages.length === 0) return { status: 'ok', message: `The instruction block is in ${current.join(', ')}.` };
  const fix = async (): Promise<void> => {
    const { changes, problems: failures } = applyInstructions(planInstructions(project, { mode: 'refresh' }));
    if (changes.length < outdated.length) throw new Error(failures.map(({ message }) => message).join(' '));
  };
  return { status: 'warn', message: messages.join(' '), ...(outdated.length > 0 && { fix }) };
}

export function checkProvider({ session, state }: CheckContext): Diagnosis {
  if (session.project.config.analysis.provider !== 'anthropic')
    return { status: 'ok', message: 'Analysis is heuristic, and works offline.' };
  if (process.env.ANTHROPIC_API_KEY?.trim()) {
    return state && hasConsent(state)
      ? { status: 'ok', message: 'The anthropic provider has a key; no call was made.' }
      : { status: 'warn', message: NO_CONSENT };
  }
  const remedy = `Set ANTHROPIC_API_KEY, or remove analysis.provider from ${CONFIG_FILE}.`;
  return { status: 'warn', message: `The anthropic provider has no key. ${remedy}` };
}
