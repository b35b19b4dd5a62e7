import { createInterface } from 'node:readline';
import type { Engine } from '../../engine/engine';
import { type InputOf, loadOperation, type OperationName } from '../../engine/operations';
import { UserError } from '../../model/errors';
import type { HostCommand } from './host-command';
import { openEngine, withProgress } from './operation-command';
import { inert, printMarkdown, printProblem } from './terminal';

const LISTED = 9;

/** Undefined once the input has ended. */
type Ask = (prompt: string) => Promise<string | undefined>;

async function show<Name extends OperationName>(engine: Engine, name: Name, input: InputOf<Name>): Promise<void> {
  const output: object = await withProgress((call) => engine.run(name, input, call));
  printMarkdown((await loadOperation(name)).render(output));
}

async function choose<Item extends { title: string }>(
  ask: Ask,
  items: Item[],
  prompt: string,
): Promise<Item | undefined> {
  process.stdout.write(`\n${items.map(({ title }, at) => `  ${at + 1}  ${inert(title)}\n`).join('')}`);
  for (;;) {
    const answer = await ask(prompt);
    if (!answer || answer.toLowerCase() === 'q') return undefined;
    const item = items[Number(answer) - 1];
    if (item) return item;
    process.stdout.write(`Give a number from 1 to ${items.length}.\n`);
  }
}

async function browse(engine: Engine, ask: Ask): Promise<void> {
  const text = await ask('Words to look for, or Enter for the newest: ');
  const { items } = await (text
    ? engine.run('memory.search', { text, limit: LISTED })
    : engine.run('memory.steer', { limit: LISTED }));
  if (items.length === 0) return printMarkdown('Nothing was found.');
  const choices = items.map(({ id, date, agent, title }) => ({ id, title: `${date.slice(0, 10)} ${agent}: ${title}` }));
  for (let chosen; (chosen = await choose(ask, choices, 'A number to read, or Enter to go back: '));) {
    await show(engine, 'memory.read', { id: chosen.id });
  }
}

async function importLogs(engine: Engine, ask: Ask): Promise<void> {
  const since = await ask('From when (30d, 2026-12-01), or Enter for everything: ');
  if (since !== undefined) await show(engine, 'memory.import', { since: since || undefined });
}

const STEPS: { title: string; run(engine: Engine, ask: Ask): Promise<void> }[] = [
  { title: "Import this project's conversations", run: importLogs },
  { title: 'Browse memory', run: browse },
  {
    title: 'List the decisions found',
    run: (engine) => show(engine, 'memory.intents', { type: 'decision', limit: LISTED }),
  },
  { title: 'Check the setup (doctor)', run: (engine) => show(engine, 'doctor', {}) },
];

export const wizard: HostCommand = (command) => {
  command
    .description('On a terminal: import conversations, browse them, and check the setup.')
    .addHelpText('after', '\nExample:\n  ai-context wizard')
    .action(async () => {
      if (!process.stdin.isTTY || !process.stdout.isTTY) {
        throw new UserError(
          'usage',
          'The wizard needs a terminal.',
          'Use `memory import`, `memory search` and `doctor`.',
        );
      }
      const engine = await openEngine(command, { longLived: true });
      // Not in raw mode, so that the terminal's own Ctrl+C also ends an import.
      const terminal = createInterface({ input: process.stdin, terminal: false });
      const lines = terminal[Symbol.asyncIterator]();
      const ask: Ask = async (prompt) => {
        process.stdout.write(prompt);
        return ((await lines.next()).value as string | undefined)?.trim();
      };
      process.stdout.write(`AI Context: ${inert(engine.project.name)}\n`);
      try {
        for (let step; (step = await choose(ask, STEPS, 'A number, or Enter to leave: '));) {
          await step.run(engine, ask).catch((error: unknown) => {
            if (!(error instanceof UserError)) throw error;
            printProblem(error.message);
          });
        }
      } finally {
        terminal.close();
      }
    });
};
