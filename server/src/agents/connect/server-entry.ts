import { SERVER_NAME, type Setup, Uneditable } from './part';
import { spawnable } from './program';

/** A server's settings, in any client's file. */
export type Entry = Record<string, unknown>;

const argsOf = (entry: Entry | undefined): unknown[] => (Array.isArray(entry?.args) ? entry.args : []);
export const isOurs = (entry: Entry | undefined): entry is Entry => argsOf(entry).includes('serve');

export function programsOf(entry: Entry | undefined): string[] | undefined {
  return isOurs(entry) ? [String(entry.command === 'cmd' ? argsOf(entry)[1] : entry.command)] : undefined;
}

/** Options that the user has added, such as `--tools`, stay. */
export function launchOf(
  old: Entry | undefined,
  { program }: Setup,
  root?: string,
): { command: string; args: string[] } {
  if (old && !isOurs(old)) throw new Uneditable(`has another server named ${SERVER_NAME}`);
  const options = argsOf(old)
    .slice(argsOf(old).indexOf('serve') + 1)
    .map(String);
  const own = options.filter((it, at) => !root || (it !== '--root' && options[at - 1] !== '--root'));
  return spawnable(program, ['serve', ...(root ? ['--root', root] : []), ...own]);
}
