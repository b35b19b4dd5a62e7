import type { Command } from 'commander';
import { UserError } from '../../model/errors';

function pathOf(command: Command): string[] {
  return command.parent ? [...pathOf(command.parent), command.name()] : [];
}

/** The stray words with the value that they follow, if they stand together behind one. */
function phraseOf(command: Command, stray: string[], typed: string[]): string | undefined {
  const at = typed.findLastIndex((_, start) => stray.every((word, offset) => typed[start + offset] === word));
  const first = typed[at - 1];
  if (first === undefined) return undefined;
  const isArgument = command.args.at(-stray.length - 1) === first;
  const isOptionValue = command.options.some(
    ({ long, required, optional }) => long === typed[at - 2] && (required || optional),
  );
  return isArgument || isOptionValue ? [first, ...stray].join(' ') : undefined;
}

/** Words beyond a command's arguments are mostly the rest of a value that the shell split at its spaces. */
export function refuseStrayWords(command: Command, typed: string[]): void {
  const expected = command.registeredArguments;
  const stray = expected.at(-1)?.variadic ? [] : command.args.slice(expected.length);
  if (stray.length === 0) return;
  const name = pathOf(command).join(' ');
  const phrase = phraseOf(command, stray, typed);
  const quote = `Put a value of several words in quotes${phrase ? `: ${JSON.stringify(phrase)}` : ''}.`;
  const help = `See \`ai-context ${name} --help\`; another project is named with -C FOLDER.`;
  const remedy = phrase ? quote : expected.length > 0 || stray.length > 1 ? `${quote} ${help}` : help;
  throw new UserError('usage', `Too many arguments for \`${name}\`: ${stray.join(' ')}.`, remedy);
}
