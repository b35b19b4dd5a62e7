const SHELL = /^(sh|bash|zsh|fish|shell|shell-session|console|terminal|powershell|pwsh|ps1|cmd|bat)$/i;
const STRING = /(['"`])(?:\\.|(?!\1)[^\\])*\1/g;
const IMPORTING = /\b(from|import|require)\s*\(?\s*$/;
/** A cue reaches to the end of its sentence or brackets. */
const CUE = /\b(like|such as|e\.g\.?|for (example|instance)|examples?( \w+)?\W*:)(?:\([^)]*\)|[^).;]|\.(?!\s))*$/i;
const ABOUT_NAMING = /\b(naming|(camel|pascal|kebab|snake)[-_ ]?case)\b/i;
const LEAD_IN = /^[\s*#>+-]*examples?[\s*]*:[\s*]*$/i;

/** Whether the place is inside a string of example code. An import, or a command's argument, does name a file. */
export function isExampleData(line: string, index: number, language: string): boolean {
  return (
    !SHELL.test(language) &&
    [...line.matchAll(STRING)].some(
      (it) => it.index < index && index < it.index + it[0].length && !IMPORTING.test(line.slice(0, it.index)),
    )
  );
}

/** Whether the name at this place only shows what such a name looks like. */
export function isGivenAsExample(line: string, index: number): boolean {
  const before = line.slice(0, index).replace(/`[^`]*`/g, '``');
  return CUE.test(before) || ABOUT_NAMING.test(before);
}

/** Whether the line is an item of a list that "Examples:" introduces. */
export function isListedAsExample(lines: readonly string[], at: number): boolean {
  const itemDepth = (line = ''): number => /^\s*(?=([-*+]|\d+\.) )/.exec(line)?.[0].length ?? -1;
  const depth = itemDepth(lines[at]);
  if (depth < 0) return false;
  let above = at - 1;
  while (above >= 0 && (itemDepth(lines[above]) >= depth || !lines[above]?.trim())) above--;
  return LEAD_IN.test(lines[above] ?? '');
}
