import fs from 'node:fs';
import { UserError } from '../../model/errors';
import { errorCode } from '../../platform/file-errors';

/** Control characters but tab and newline, and those that reorder text. */
// oxlint-disable-next-line no-control-regex
const UNSAFE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text from a repository must not steer the terminal. The escapes are JSON's, so JSON keeps its meaning. */
export function inert(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function hasColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

const bold = (text: string): string => `\x1b[1m${text}\x1b[22m`;
const cyan = (text: string): string => `\x1b[36m${text}\x1b[39m`;
const red = (text: string): string => `\x1b[31m${text}\x1b[39m`;

/** Shows headings, bold text and code spans as styles. Fenced code and JSON lines stay as they are. */
export function colourMarkdown(markdown: string): string {
  let fence: string | undefined;
  const inline = (line: string): string =>
    line.replace(/\\([!-/:-@[-`{-~])|(`+)(.+?)\2(?!`)|\*\*(.+?)\*\*/g, (_, escaped, _ticks, code, strong) =>
      code ? cyan(code) : strong ? bold(inline(strong)) : escaped,
    );
  const lines = markdown.split('\n').map((line) => {
    const marker = /^`{3,}(?=[^`]*$)/.exec(line)?.[0];
    if (fence || marker) {
      fence = fence ? (marker?.startsWith(fence) ? undefined : fence) : marker;
      return line;
    }
    if (line.startsWith('{')) return line;
    const heading = /^#{1,6} (.*)/.exec(line)?.[1];
    return heading ? bold(inline(heading)) : inline(line);
  });
  return lines.join('\n');
}

/** Node's own stream for a file takes a write that the disk cut short for a whole one. */
export function print(text: string): void {
  // Only pipes, sockets and terminals have an address.
  if ('address' in process.stdout) return void process.stdout.write(text);
  try {
    fs.writeFileSync(1, text);
  } catch (error) {
    const problem = `The output could not be written in full (${errorCode(error)}).`;
    throw new UserError('state', problem, 'Free some space, or send it elsewhere.', { cause: error });
  }
}

export function printMarkdown(markdown: string): void {
  const text = inert(markdown).trimEnd();
  if (text) print(`${hasColour(process.stdout) ? colourMarkdown(text) : text}\n`);
}

export function printJson(value: object): void {
  print(`${inert(JSON.stringify(value, undefined, process.stdout.isTTY ? 2 : undefined))}\n`);
}

export function printProblem(message: string): void {
  process.stderr.write(`${hasColour(process.stderr) ? red('error:') : 'error:'} ${inert(message)}\n`);
}
