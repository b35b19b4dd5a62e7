import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Engine } from '../../engine/engine';
import type { Operation } from '../../engine/operation';
import type { OperationName } from '../../engine/operations';
import type { CallOptions } from '../../model/progress';
import { unlessReadOnly } from '../../platform/file-errors';
import { exitWhenWritten } from './exit';
import { argumentFor, fieldsOf, optionFor } from './fields';
import { progressBar } from './progress-bar';
import { inert, print, printJson, printMarkdown } from './terminal';

/** Opens the project that the command line points at. */
export function openEngine(command: Command, options?: Parameters<typeof Engine.open>[1]): Promise<Engine> {
  return Engine.open(resolve(command.optsWithGlobals<{ cwd?: string }>().cwd ?? '.'), options);
}

/** Ctrl+C keeps its default: every write is atomic, and a lock whose holder is gone is reclaimed. */
export async function withProgress<T>(job: (call: CallOptions) => Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return job({});
  const bar = progressBar(process.stderr);
  try {
    return await job({ onProgress: bar.show });
  } finally {
    bar.clear();
  }
}

/** Gives a command the arguments, options, help and action of an operation. */
export function describeOperation(command: Command, name: OperationName, operation: Operation): void {
  const { positionals = [], example } = operation.command!;
  const fields = fieldsOf(operation.input);
  const fullExample = example.includes('ai-context ') ? example : `ai-context ${example}`;
  command.description(operation.description).addHelpText('after', `\nExample:\n  ${fullExample}`);
  for (const positional of positionals) command.addArgument(argumentFor(fields.find((f) => f.name === positional)!));
  for (const field of fields) if (!positionals.includes(field.name)) command.addOption(optionFor(field));

  if (name === 'init') command.option('--interactive', "On a terminal, ask for the project's fields.");

  command.action(async () => {
    const { interactive, ...input } = command.opts<Record<string, unknown>>();
    positionals.forEach((positional, index) => {
      if (index < command.args.length) input[positional] = command.processedArgs[index];
    });
    if (interactive) await (await import('./interview')).interview(await openEngine(command));
    const engine = await openEngine(command);
    const output: object = await withProgress((call) => engine.run(name, input as never, call));
    if (name === 'init' || name === 'refresh') unlessReadOnly((await import('../../agents/launcher')).renewLauncher);
    const verbatim = operation.verbatim?.(output);
    if (verbatim !== undefined) print(`${verbatim}\n`);
    else if (command.optsWithGlobals().json) printJson(output);
    else if (operation.plain) print(inert(operation.render(output)));
    else printMarkdown(operation.render(output));
    if (operation.failed?.(output)) process.exitCode = 1;
    exitWhenWritten();
  });
}
