// Writes ai-context-engine.vsix, or the file that the argument names, from the current dist/.
import { binOf } from './paths.mjs';
import { node } from './run.mjs';

const options = ['--no-dependencies', '--allow-missing-repository', '--no-rewrite-relative-links'];
const output = process.argv[2] ?? 'ai-context-engine.vsix';
process.exit(node([binOf('@vscode/vsce', 'vsce'), 'package', ...options, '--out', output]) ? 0 : 1);
