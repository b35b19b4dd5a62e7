import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { ClientName } from '../../agents/client-names';
import { CLIENTS } from '../../agents/connect/clients';
import { connectedClients, planConnect, statusOf } from '../../agents/connect/connections';
import { COMMAND, findOnPath, isOurProgram, spawnable } from '../../agents/connect/program';
import { launcherPath, writeLauncher } from '../../agents/launcher';
import { realPath, statIfPresent } from '../../platform/files';
import type { Check, Diagnosis } from './check';

const START_TIMEOUT_MS = 15_000;

/** A repository's files can name any program, so only one that is known to be ours is tried. */
async function whyItCannotStart(program: string): Promise<string | undefined> {
  const path = program === COMMAND ? findOnPath() : program;
  if (!path) return 'is not on the PATH';
  if (program !== COMMAND && realPath(path) !== realPath(launcherPath()))
    return /[\\/]/.test(path) && !statIfPresent(path) ? 'does not exist' : undefined;
  if (!isOurProgram(path)) return 'is another program of that name';
  const { command, args } = spawnable(path, ['--version']);
  return promisify(execFile)(command, args, { timeout: START_TIMEOUT_MS }).then(
    () => undefined,
    () => 'does not start',
  );
}

/** Applies only where the client is connected. */
export function checkConnection(client: ClientName): Check {
  return async ({ session }): Promise<Diagnosis | undefined> => {
    const { root } = session.project;
    if (!connectedClients(root).includes(client)) return undefined;
    const { title } = CLIENTS[client];
    const remedy = `Run \`ai-context connect ${client}\`.`;
    const parts = statusOf(root, client);
    const programs = [...new Set(parts.flatMap((it) => it.programs ?? []))];
    for (const program of programs) {
      const cause = await whyItCannotStart(program);
      const fix = program === launcherPath() ? async (): Promise<void> => writeLauncher() : undefined;
      if (cause) return { status: 'fail', message: `${title} runs ${program}, which ${cause}. ${remedy}`, fix };
    }
    const [program = COMMAND] = programs;
    const outdated = planConnect(client, { program, root }).changes.map(({ name }) => name);
    const gaps = parts.flatMap(({ part: { kind, file }, programs: found, problem }) => {
      if (!found) return problem ?? `${file} lacks the ${kind}`;
      return kind !== 'server' && outdated.includes(file) ? `${file} differs from this release's` : [];
    });
    if (gaps.length) return { status: 'warn', message: `${title}: ${[...new Set(gaps)].join('; ')}. ${remedy}` };
    return { status: 'ok', message: `${title} is connected through ${programs.join(', ')}.` };
  };
}
