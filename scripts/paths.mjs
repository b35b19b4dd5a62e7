import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));
export const dist = join(root, 'dist');

export const readJson = (...parts) => JSON.parse(readFileSync(join(root, ...parts), 'utf8'));

/** The script behind a dependency's command, to run with Node itself: no shell, so the same on every platform. */
export function binOf(packageName, command = packageName) {
  const { bin } = readJson('node_modules', packageName, 'package.json');
  return join(root, 'node_modules', packageName, typeof bin === 'string' ? bin : bin[command]);
}
