import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { pathWithin, readTextIfPresent, realPath, statIfPresent } from '../../platform/files';
import { isJsonObject, parseJsonObject } from '../../platform/state-format';
import { redactSecrets } from '../../text/redact';
import { termsOf } from '../../text/words';
import { overlapOf } from '../ranking/task';
import type { Hit, Source } from './source';

const PACKAGE = 'acc-code-context';
const MAX_WORDS = 6;
const MAX_OUTPUT_BYTES = 1_000_000;
const BEST_CONFIDENCE = 0.6;

interface Installation {
  script: string;
  version: string;
}

/** The agents-code-context CLI, if it is installed. Only its `search` is run: other commands can call a model. */
export function accSource(projectRoots: readonly string[]): Source | undefined {
  const installed = findAcc(projectRoots);
  if (!installed) return undefined;
  return {
    name: 'acc',
    version: installed.version,
    description: 'The contracts in AGENTS.md files, through the acc command.',
    capabilities: ['search'],
    origin: 'built-in',
    async ask({ project, task }, { signal }) {
      const rarest = task.terms.toSorted((a, b) => b.rarity - a.rarity).slice(0, MAX_WORDS);
      if (rarest.length === 0) return { findings: [] };
      // It looks for one string or one expression, and an expression minds the letter case.
      const pattern = rarest.map(({ stem }) =>
        stem.replace(/(?<=...)i$/, '').replace(/^./, (it) => `[${it}${it.toUpperCase()}]`),
      );
      const findings: Hit[] = [];
      for (const { id: repo, root } of project.repositories) {
        if (!statIfPresent(root)) continue;
        const args = ['search', pattern.join('|'), '--regex', '--kind', 'contracts', '--limit', '200', '--json'];
        for (const { path, line, snippet } of await runAcc(installed, root, args, signal)) {
          if (typeof path !== 'string' || typeof snippet !== 'string') continue;
          const confidence = BEST_CONFIDENCE * Math.min(1, overlapOf(task, new Set(termsOf(snippet))).share);
          const place = { repo, path, line: typeof line === 'number' ? line : undefined };
          findings.push({
            ...place,
            kind: 'contract',
            text: redactSecrets(snippet),
            confidence,
            reasons: ['declared in a contract'],
          });
        }
      }
      return { findings };
    },
  };
}

/** Other programs are called `acc` too, so it is known by its package. A copy inside the project is the project's code. */
function findAcc(projectRoots: readonly string[]): Installation | undefined {
  for (const folder of (process.env.PATH ?? '').split(delimiter).filter((it) => isAbsolute(it))) {
    if (!statIfPresent(join(folder, 'acc'))) continue;
    // On Windows npm writes a launcher in place of a link, and keeps the package beside it.
    const beside = join(folder, 'node_modules', PACKAGE);
    for (const home of [dirname(dirname(realPath(join(folder, 'acc')))), beside]) {
      const { name, version, bin } = parseJsonObject(readTextIfPresent(join(home, 'package.json'))) ?? {};
      const script = isJsonObject(bin) ? bin.acc : undefined;
      if (typeof script !== 'string' || name !== PACKAGE) continue;
      if (projectRoots.some((root) => pathWithin(root, home) !== undefined)) continue;
      return { script: join(home, script), version: String(version) };
    }
  }
  return undefined;
}

async function runAcc(
  { script }: Installation,
  cwd: string,
  args: string[],
  signal: AbortSignal,
): Promise<Record<string, unknown>[]> {
  const { execFile } = await import('node:child_process');
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const options = { cwd, env, signal, killSignal: 'SIGKILL', maxBuffer: MAX_OUTPUT_BYTES } as const;
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [script, ...args], options, (failure, output) => {
      const { result, error, schema_version: schema } = parseJsonObject(output) ?? {};
      if (isJsonObject(error)) reject(new Error(String(error.message)));
      else if (failure) reject(failure);
      else if (schema === 1 && isJsonObject(result) && Array.isArray(result.results))
        resolve(result.results.filter(isJsonObject));
      else reject(new Error('It answered in a format that this version does not read.'));
    });
  });
}
