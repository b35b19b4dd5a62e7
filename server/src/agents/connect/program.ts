import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { entryPoint } from '../../platform/assets';
import { realPath, statIfPresent } from '../../platform/files';
import { defaultStateHome, stateHome } from '../../project/registry';
import { launcherPath, shellWord } from '../launcher';

export const COMMAND = 'ai-context';
const INSTALLED_CLI = join('ai-context-engine', 'dist', 'cli.js');
const isWindows = process.platform === 'win32';

/** Where a shell would find the command. npm and npx add their folders to the PATH for one run only. */
export function findOnPath(): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !/node_modules[\\/]\.bin[\\/]?$/.test(folder))
    .map((folder) => join(folder, isWindows ? `${COMMAND}.cmd` : COMMAND))
    .find((path) => statIfPresent(path)?.isFile());
}

/** Other packages have a command of the same name. */
export function isOurProgram(path: string): boolean {
  const real = realPath(path);
  return (
    [entryPoint('cli').file, launcherPath()].some((own) => realPath(own) === real) ||
    real.endsWith(INSTALLED_CLI) ||
    (isWindows && statIfPresent(join(dirname(path), 'node_modules', INSTALLED_CLI)) !== undefined)
  );
}

/** What clients should start: the bare command, which suits a whole team, wherever that works; else the launcher. */
export function chooseProgram(): string {
  const found = findOnPath();
  return found && isOurProgram(found) && stateHome() === defaultStateHome() ? COMMAND : launcherPath();
}

/**
 * For a client that uses no shell, without which Windows cannot start a batch file. The bare command goes into files that
 * colleagues on other systems share, so it gets no wrapper.
 */
export function spawnable(program: string, args: string[], windows = isWindows): { command: string; args: string[] } {
  return windows && program !== COMMAND
    ? { command: 'cmd', args: ['/c', program, ...args] }
    : { command: program, args };
}

const PLAIN_WORD = /^[\w./:-]*$/;

export function shellCommand(program: string, args: string[], windows = isWindows): string {
  const word = windows ? windowsPath(program) : PLAIN_WORD.test(program) ? program : shellWord(program);
  return [word, ...args].join(' ');
}

/** PowerShell takes a command that begins with a quote for a string. So only folders are quoted, which bash reads too. */
function windowsPath(path: string): string {
  const quoted = (name: string): string => (/[$`]/.test(name) ? `'${name}'` : `"${name}"`);
  return path
    .split(/[\\/]/)
    .map((name) => (PLAIN_WORD.test(name) ? name : quoted(name)))
    .join('/');
}

/** Ends a hook's command so that a program which is missing, or has crashed, blocks nothing. Any shell reads it. */
export const EXIT_ZERO = '; exit 0';

/** The same for a client that needs a reply. Windows PowerShell has no `||`. */
export function orElseReply(reply: object, windows = isWindows): string {
  return windows ? EXIT_ZERO : ` || echo '${JSON.stringify(reply)}'`;
}

/** The program of a hook's command, if that is one of ours. */
export function programOfHook(command: unknown): string | undefined {
  const word = /^(.*ai-context(?:\.cmd)?['"]?) hook [a-z-]+(?:; exit 0| \|\| echo '[^']*')?$/s.exec(
    String(command),
  )?.[1];
  if (word && /^([A-Za-z]:|\/)\//.test(word)) return word.replace(/(?<=\/)(['"])([^/]*)\1(?=\/)/g, '$2');
  return word?.replace(/^(['"])(.*)\1$/s, '$2').replaceAll(`'\\''`, "'");
}
