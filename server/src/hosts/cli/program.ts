import { Command, CommanderError } from 'commander';
import { OPERATIONS, loadOperation, type OperationName } from '../../engine/operations';
import { UserError, messageOf } from '../../model/errors';
import { VERSION } from '../../platform/version';
import { helpGroupOf, inHelpOrder } from './help-groups';
import { HOST_COMMANDS } from './host-commands';
import { refuseStrayWords } from './stray-words';
import { printJson, printProblem } from './terminal';

const ALIASES: Record<string, string> = { refresh: 'index' };

/** Only the commands that the first word names, so that one command does not pay for loading the others. */
function namesToLoad(word: string | undefined): string[] {
  const names = [...Object.keys(OPERATIONS), ...Object.keys(HOST_COMMANDS)];
  const named = names.filter((name) => word && (name.split('.')[0] === word || ALIASES[name] === word));
  return named.length > 0 ? named : inHelpOrder(names);
}

/** `knowledge.add` is the command `add` of the group `knowledge`. */
function commandFor(program: Command, name: string): Command {
  const command = name
    .split('.')
    .reduce((parent, word) => parent.commands.find((child) => child.name() === word) ?? parent.command(word), program);
  const alias = ALIASES[name];
  return alias ? command.alias(alias) : command;
}

function describeGroups(program: Command): void {
  for (const group of program.commands.filter((command) => !command.description())) {
    group.description(`Subcommands: ${group.commands.map((command) => command.name()).join(', ')}.`);
    group.addHelpText('after', `\nExample:\n  ai-context ${group.name()} ${group.commands[0]?.name()} --help`);
  }
}

export async function createProgram(args: string[]): Promise<Command> {
  const program = new Command('ai-context')
    .description('A precise, always-fresh map of a project, and knowledge that says when it has stopped being true.')
    .version(VERSION)
    .option('--json', 'Print one JSON object.')
    .option('--verbose', 'Show the stack trace of an error.')
    .option('-C, --cwd <folder>', 'Run as if started in this folder.')
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) => [command.name(), ...command.aliases()].join('|'),
    })
    .configureOutput({ outputError: (text) => printProblem(text.replace(/^error: /, '').trimEnd()) })
    .showHelpAfterError('Add --help for the usage and an example.')
    .addHelpText('after', '\nExample:\n  ai-context init\n  ai-context query "where are passwords reset?"')
    .allowExcessArguments()
    .hook('preAction', (_, command) => {
      // To an agent's client, a hook that fails means "deny".
      if (command.name() !== 'hook') refuseStrayWords(command, args);
    })
    .exitOverride();
  const names = namesToLoad(args[0]);
  const exact = `${args[0]}.${args[1]}`;
  for (const name of names.includes(exact) ? [exact] : names) {
    if (Object.hasOwn(HOST_COMMANDS, name)) {
      (await HOST_COMMANDS[name]!())(commandFor(program, name));
      continue;
    }
    // A hook that has nothing to answer never loads the engine.
    const { describeOperation } = await import('./operation-command');
    const operation = await loadOperation(name as OperationName);
    if (operation.command) describeOperation(commandFor(program, name), name as OperationName, operation);
  }
  describeGroups(program);
  for (const command of program.commands) command.helpGroup(helpGroupOf(command.name()));
  program.commandsGroup(helpGroupOf('help')).helpCommand(true);
  return program;
}

function report(error: unknown, flags: string[]): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const cancelled = error instanceof Error && error.name === 'AbortError';
  const known = error instanceof UserError ? error.code : cancelled ? 'cancelled' : 'internal';
  const code = error instanceof CommanderError ? 'usage' : known;
  try {
    if (flags.includes('--json')) printJson({ error: { code, message: messageOf(error) } });
  } catch {
    // The output may be what failed. The error still goes to standard error.
  }
  // Commander has printed its own.
  if (error instanceof CommanderError) return 2;
  const verbose = flags.includes('--verbose');
  const hint = code === 'internal' && !verbose ? '\nRun it again with --verbose for the stack trace.' : '';
  printProblem((verbose && error instanceof Error && error.stack) || messageOf(error) + hint);
  return code === 'usage' ? 2 : 1;
}

/** Returns the exit status: 0 done, 1 failed or found problems, 2 wrong usage. */
export async function runCli(args: string[]): Promise<number> {
  try {
    await (await createProgram(args)).parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    return report(error, args.includes('--') ? args.slice(0, args.indexOf('--')) : args);
  }
}
