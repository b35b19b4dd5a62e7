import { isDeepStrictEqual } from 'node:util';
import { parse } from 'smol-toml';
import { isJsonObject } from '../../platform/state-format';
import { asciiJson, lineEnd } from './json-edit';
import { type Part, SERVER_NAME, Uneditable } from './part';
import { type Entry, isOurs, launchOf, programsOf } from './server-entry';

const HEADER = String.raw`[ \t]*\[[ \t]*mcp_servers[ \t]*\.[ \t]*["']?${SERVER_NAME}["']?[ \t]*`;
/** A table's lines up to its last key: comments after that belong to what follows. */
const BODY = String.raw`[^\r\n]*(?:(?:\r?\n[ \t]*(?:#[^\r\n]*)?)*\r?\n[ \t]*[^\s[#][^\r\n]*)*`;
const OUR_TABLE = new RegExp(String.raw`^${HEADER}\]${BODY}`, 'm');
const OUR_TABLES = new RegExp(String.raw`(?:^|\r?\n|\r?\n\r?\n)${HEADER}(?:\.[^\]\r\n]+)?\]${BODY}`, 'g');

function readToml(text: string): { entry: Entry | undefined; rest: object } {
  let table: Entry;
  try {
    table = parse(text);
  } catch (error) {
    throw new Uneditable(`is not valid TOML (line ${(error as { line?: number }).line ?? 1})`);
  }
  const { [SERVER_NAME]: entry, ...others } = isJsonObject(table.mcp_servers) ? table.mcp_servers : {};
  return { entry: isJsonObject(entry) ? entry : undefined, rest: { ...table, mcp_servers: others } };
}

/** TOML escapes a character beyond the first plane whole, where JSON takes its halves. */
function tomlValue(value: string | string[]): string {
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(', ')}]`;
  return asciiJson(value).replace(
    /\\ud[89ab]..\\ud[c-f]../g,
    (pair) => `\\U${(JSON.parse(`"${pair}"`) as string).codePointAt(0)!.toString(16).padStart(8, '0')}`,
  );
}

/** No TOML library keeps comments, so the text is edited, and the parser then checks that nothing else has changed. */
function checked(before: string, after: string, isRight: (entry: Entry | undefined) => boolean): string {
  try {
    const { entry, rest } = readToml(after);
    if (isRight(entry) && isDeepStrictEqual(rest, readToml(before).rest)) return after;
  } catch (error) {
    if (!(error instanceof Uneditable)) throw error;
  }
  throw new Uneditable('lists its servers in a form that cannot be edited safely');
}

export function tomlServer(file: string): Part {
  return {
    kind: 'server',
    file,
    add(text, setup) {
      const old = readToml(text).entry;
      const launch = launchOf(old, setup);
      const isRight = (entry: Entry | undefined): boolean =>
        isDeepStrictEqual({ command: entry?.command, args: entry?.args }, launch);
      if (isRight(old)) return text;
      const [command, args] = [`command = ${tomlValue(launch.command)}`, `args = ${tomlValue(launch.args)}`];
      if (old) {
        const renew = (table: string): string =>
          table
            .replace(/(?<=^[ \t]*)command[ \t]*=[ \t]*(?:"(?:\\.|[^"\\])*"|'[^']*')/m, () => command)
            .replace(/(?<=^[ \t]*)args[ \t]*=[ \t]*\[[^\]]*\]/m, (kept) =>
              isDeepStrictEqual(old.args, launch.args) ? kept : args,
            );
        return checked(text, text.replace(OUR_TABLE, renew), isRight);
      }
      const end = lineEnd(text);
      // Codex passes on only the variables that are named.
      const table = [`[mcp_servers.${SERVER_NAME}]`, command, args, 'env_vars = ["AI_CONTEXT_HOME"]'].join(end);
      const [, body = '', tail = ''] = /^([^]*?)(\r?\n)?$/.exec(text) ?? [];
      return checked(text, text.trim() ? body + end + end + table + tail : table + end, isRight);
    },
    remove: (text) =>
      isOurs(readToml(text).entry) ? checked(text, text.replace(OUR_TABLES, ''), (entry) => !entry) : text,
    programs: (text) => programsOf(readToml(text).entry),
  };
}
