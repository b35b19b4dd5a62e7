import { isJsonObject, parseJsonObject } from '../../platform/state-format';

const SEARCH_TOOL = /^(?:grep|rg|grep_search|search_file_content)$/i;
const SHELL_TOOL = /^(?:bash|shell|powershell|run_shell_command|run_in_terminal|exec_command)$/i;
const SEARCH_PROGRAM = /^(?:.*[\\/])?(?:[ef]?grep|rg|ag|ack|select-string|sls)(?:\.exe)?$/i;
const TAKES_A_VALUE =
  /^(?:-[ABCmgtTfMjd]|--(?:include|exclude|exclude-dir|glob|type|type-not|context|max-count|after-context|before-context)|-Path|-Include)$/;
const SHELL_WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|])+|&&|\|\||[;|\n]/g;
const MAX_NAMES = 4;

/** The plain names that a tool call searched files for. Empty for any other call. */
export function searchedNames(tool: unknown, given: unknown): string[] {
  const input = typeof given === 'string' ? parseJsonObject(given) : given;
  if (typeof tool !== 'string' || !isJsonObject(input)) return [];
  const command = [input.command ?? input.cmd].flat().at(-1);
  const pattern = input.pattern ?? input.query;
  const patterns = SEARCH_TOOL.test(tool) && typeof pattern === 'string' ? [pattern] : [];
  if (SHELL_TOOL.test(tool) && typeof command === 'string') patterns.push(...patternsIn(command));
  return [...new Set(patterns.flatMap(namesIn))].slice(0, MAX_NAMES);
}

/** A search behind a pipe only filters another command's output. */
function patternsIn(command: string): string[] {
  const commands: string[][] = [[]];
  for (const word of command.match(SHELL_WORD) ?? []) {
    if (/^(?:&&|\|\||[;\n])$/.test(word)) commands.push([]);
    else if (word === '|') commands.push([word]);
    else commands.at(-1)?.push(word.replace(/^(['"])(.*)\1$/s, '$2'));
  }
  return commands.flatMap((words) => {
    const at = words.findIndex((word) => SEARCH_PROGRAM.test(word));
    const runsOnFiles = at === 0 || (at > 0 && (words[0] === 'git' || words.slice(0, at).includes('xargs')));
    return runsOnFiles ? patternsAmong(words.slice(at + 1)) : [];
  });
}

function patternsAmong(args: readonly string[]): string[] {
  const flagged = args.filter((_, at) => /^(?:-e|--regexp|-Pattern)$/.test(args[at - 1] ?? ''));
  if (flagged.length > 0) return flagged;
  return args.filter((word, at) => !word.startsWith('-') && !TAKES_A_VALUE.test(args[at - 1] ?? '')).slice(0, 1);
}

/** Each alternative that is one name, once what only anchors it is taken off. */
function namesIn(pattern: string): string[] {
  return pattern.split(/\\?\|/).flatMap((alternative) => {
    const bare = alternative
      .replace(/\\[b<>]|\\s[*+]?|[\\^$()'"`]/g, (it) => (it.startsWith('\\s') ? ' ' : ''))
      .replace(/^(?:(?:export|async|function|def|class|const|new|await) )+|^\./, '')
      .trim();
    return /^[\w/][\w./:-]{3,}$/.test(bare) ? bare : [];
  });
}
