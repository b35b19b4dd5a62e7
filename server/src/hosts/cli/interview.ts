import { createInterface } from 'node:readline/promises';
import type { Engine } from '../../engine/engine';
import { UserError } from '../../model/errors';

/** Asks for the project's fields, and saves the answers that differ from what is there or detected. */
export async function interview(engine: Engine): Promise<void> {
  if (!process.stdin.isTTY)
    throw new UserError('usage', '--interactive needs a terminal.', 'Leave it out, and edit ai-context.yaml.');
  const { currentFields, saveFields } = await import('./project-fields');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.exit(130));
  process.stderr.write('Enter keeps the value in brackets.\n');
  try {
    const answers = new Map<string, unknown>();
    for (const { key, label, shown, parse } of await currentFields(engine)) {
      for (;;) {
        const text = (await terminal.question(`${label}${shown ? ` [${shown}]` : ''}: `)).trim();
        const value = text === '' || text === shown ? null : parse(text);
        if (value !== undefined && value !== null) answers.set(key, value);
        if (value !== undefined) break;
        process.stderr.write('That does not fit. Try again.\n');
      }
    }
    if (answers.size > 0) process.stderr.write(`Saved in ${await saveFields(engine, answers)}.\n`);
  } finally {
    terminal.close();
  }
}
