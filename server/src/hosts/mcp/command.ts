import { join, resolve } from 'node:path';
import { clientNamed } from '../../agents/client-names';
import { findCheckout } from '../../platform/git-files';
import { UserError } from '../../model/errors';
import type { HostCommand } from '../cli/host-command';
import { TOOL_SETS, type ToolSet } from './tools';

interface ServeOptions {
  root?: string;
  cwd?: string;
  tools?: string[];
  plugin?: string;
}

function setsOf(words: string[] | undefined): readonly ToolSet[] {
  const names = words?.flatMap((word) => word.toLowerCase().split(/[\s,]+/)).filter(Boolean) ?? ['all'];
  const unknown = names.find((name) => name !== 'all' && !TOOL_SETS.includes(name as ToolSet));
  if (unknown !== undefined || names.length === 0)
    throw new UserError('usage', `There is no tool set "${unknown ?? ''}".`, `Choose from: ${TOOL_SETS.join(', ')}.`);
  return names.includes('all') ? TOOL_SETS : (names as ToolSet[]);
}

/** In a worktree, Claude Code's variable still names the main checkout. */
function agentFolder(): string {
  const named = process.env.CLAUDE_PROJECT_DIR;
  const [here, there] = ['.', named || '.'].map(findCheckout);
  const isItsWorktree = here && there && here.commonDir === there.commonDir && here.top !== there.top;
  return isItsWorktree ? join(here.top, there.inner) : named || '.';
}

export const serveCommand: HostCommand = (command) => {
  command
    .description('Run the MCP server on standard input and output.')
    .option('--root <folder>', 'A folder of the project; by default CLAUDE_PROJECT_DIR, or the current one.')
    .option('--tools <sets...>', `Offer only these sets: ${TOOL_SETS.join(', ')}.`)
    .option(
      '--plugin <client>',
      'Offer nothing where the project is not initialized, or this client is connected itself.',
    )
    .addHelpText('after', '\nExample:\n  ai-context serve --tools code,knowledge')
    .action(async () => {
      const { root, cwd, tools, plugin } = command.optsWithGlobals<ServeOptions>();
      const sets = setsOf(tools);
      const { serve } = await import('./server');
      const folder = resolve(cwd ?? '.', root ?? (cwd ? '.' : agentFolder()));
      await serve(folder, sets, plugin === undefined ? undefined : clientNamed(plugin));
    });
};
