import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../model/errors';
import { listIfPresent, statIfPresent } from '../../platform/files';
import type { Source } from '../sources/source';
import { consult } from './consult';
import type { AllowedSource } from './settings';

const MAX_ENTRIES = 2000;
const NOT_HASHED = new Set(['.git', 'node_modules']);

/** Of a file, or of all the files in a folder: a pull must not bring code that runs on an earlier consent. */
export function codeHashOf(root: string): string {
  const hash = createHash('sha256');
  const paths = [''];
  for (const path of paths) {
    if (paths.length > MAX_ENTRIES) {
      throw new UserError(
        'limit',
        `${root} holds over ${MAX_ENTRIES} files.`,
        'Give the framework a folder of its own.',
      );
    }
    const absolute = join(root, path);
    const stats = statIfPresent(absolute);
    if (stats?.isFile()) hash.update(`${path}\0${stats.size}\0`).update(readFileSync(absolute));
    const names = stats?.isDirectory() ? listIfPresent(absolute) : [];
    paths.push(...names.filter((name) => !NOT_HASHED.has(name)).map((name) => `${path}/${name}`));
  }
  return hash.digest('hex');
}

/** Why a framework that was allowed must not run now. */
export function problemWith({ path, hash, location }: AllowedSource): string | undefined {
  if (!statIfPresent(path)) return `${path} is gone.`;
  if (codeHashOf(path) === hash) return undefined;
  return `Its code has changed since it was allowed. Review it, then run "ai-context frameworks allow ${location}".`;
}

export function sourceOfAllowed(allowed: AllowedSource): Source {
  const { name, version, description, capabilities, entry } = allowed;
  return {
    name,
    version,
    description,
    capabilities,
    origin: 'user',
    async ask(search, request) {
      const problem = problemWith(allowed);
      if (problem) throw new Error(problem);
      const { withFrameworkProcess } = await import('./framework-process');
      return withFrameworkProcess(entry, request.signal, (framework) => consult(framework, search, request));
    },
  };
}
