import { isDeepStrictEqual } from 'node:util';
import { getNodeValue } from 'jsonc-parser';
import { isBlank, nodeAt, withObject, without, withValue } from './json-edit';
import { type Part, SERVER_NAME, type Setup } from './part';
import { type Entry, isOurs, launchOf, programsOf } from './server-entry';

interface ServerOptions {
  key?: string;
  typed?: boolean;
  /** OpenCode's form: `command` holds the program and its arguments. */
  asOneList?: boolean;
  /** For a client that does not start its servers in the project. */
  root?: (setup: Setup) => string;
}

export function jsonServer(file: string, { key = 'mcpServers', typed, asOneList, root }: ServerOptions = {}): Part {
  const path = [key, SERVER_NAME];
  const entryOf = (text: string): Entry | undefined => {
    const node = isBlank(text) ? undefined : nodeAt(text, path, 'object');
    const entry = node && (getNodeValue(node) as Entry);
    if (!asOneList || !Array.isArray(entry?.command)) return entry;
    const [command, ...args] = entry.command as unknown[];
    return { command, args };
  };
  return {
    kind: 'server',
    file,
    add(text, setup) {
      const old = entryOf(text);
      const launch = launchOf(old, setup, root?.(setup));
      const list = [launch.command, ...launch.args];
      const whole = asOneList ? { type: 'local', command: list } : { ...(typed && { type: 'stdio' }), ...launch };
      if (!old) return withValue(withObject(text), path, whole);
      if (asOneList) return isDeepStrictEqual(old, launch) ? text : withValue(text, [...path, 'command'], list);
      return Object.entries(launch)
        .filter(([name, value]) => !isDeepStrictEqual(old[name], value))
        .reduce((edited, [name, value]) => withValue(edited, [...path, name], value), text);
    },
    remove: (text) => (isOurs(entryOf(text)) ? without(text, path).replace(/^\s*\{\}\s*$/, '') : text),
    programs: (text) => programsOf(entryOf(text)),
  };
}
