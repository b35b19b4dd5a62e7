// npm start [-- FOLDER]: builds, indexes FOLDER, prints what it found, and opens it in VS Code where one is installed.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { dist, root } from './paths.mjs';
import { findProgram, node } from './run.mjs';

const given = process.argv[2];
const folder = given ? resolve(process.env.INIT_CWD ?? '.', given) : root;
if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`${folder} is not a folder. Usage: npm start [-- FOLDER]`);
  process.exit(2);
}

function cli(...args) {
  console.log(`\n$ ai-context ${args.join(' ')}`);
  if (!node([join(dist, 'cli.js'), ...args], { cwd: folder })) process.exit(1);
}

function openInEditor() {
  const editor = !process.env.CI && findProgram('code', 'code-insiders', 'codium');
  if (!editor) return false;
  const args = [`--extensionDevelopmentPath=${root}`, folder];
  // On Windows the command is a batch file, which only a shell can start.
  const shell = process.platform === 'win32';
  const [command, ...rest] = [editor, ...args].map((word) => (shell ? `"${word}"` : word));
  return spawnSync(command, rest, { stdio: 'inherit', shell }).status === 0;
}

if (!node(['esbuild.mjs', '--no-types'])) process.exit(1);
// A look at a folder changes nothing in it; `ai-context init` adds the instruction block.
cli('init', '--no-instructions');
cli('status');
cli('routes', '--limit', '15');
cli('tables', '--limit', '15');
console.log(
  openInEditor()
    ? '\nOpened in VS Code: see the AI Context icon in the activity bar.'
    : `\nNo VS Code was opened. "npm run package" makes the extension; the command line is: node ${join(dist, 'cli.js')} --help`,
);
