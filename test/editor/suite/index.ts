import { appendFileSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { format } from 'node:util';
import * as vscode from 'vscode';

/** The editor calls this. Files run in the order of their names, and build on each other's state. */
export async function run() {
  const loaded = createRequire(join(process.env.TEST_CHECKOUT!, 'package.json'))('mocha');
  const Mocha = loaded.default ?? loaded;
  // The prefix picks these lines out of the browser's console.
  Mocha.reporters.Base.consoleLog = (...parts) => console.log(`[test] ${format(...parts)}`);
  const mocha = new Mocha({ timeout: 90_000, color: false, forbidPending: true, grep: process.env.TEST_GREP });
  const files = readdirSync(__dirname).filter(
    (file) =>
      file.endsWith('.test.js') && file.startsWith('multi-root') === (vscode.workspace.workspaceFile !== undefined),
  );
  for (const file of files.sort()) mocha.addFile(join(__dirname, file));
  let runner;
  await new Promise((resolve) => (runner = mocha.run(resolve)));
  const { passes: passed, failures: failed } = runner.stats;
  appendFileSync(process.env.TEST_RESULT_FILE!, `${JSON.stringify({ passed, failed })}\n`);
  if (failed > 0) throw new Error(`${failed} failed`);
}
