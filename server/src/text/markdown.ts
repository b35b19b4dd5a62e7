/** Control characters could drive a terminal, and direction overrides could make text read as something else. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

const INLINE_MARKUP =
  /[`*]|\\(?=[!-/:-@[-`{-~]|$)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|\](?=[([:])|~(?=~)/gu;

/** Text as one line of Markdown that renders as itself. Only what would be markup is escaped, for terminals' sake. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .trim()
    .replace(INLINE_MARKUP, '\\$&')
    .replace(/^(?:#(?=#*(?: |$))|>|[-+](?= |$)|[-=](?=[-= ]*$))/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

export function inlineCode(text: string): string {
  const line = oneLine(text);
  const fence = '`'.repeat(longestBacktickRun(line) + 1);
  const padding = line === '' || /^[` ]|[` ]$/.test(line) ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}

export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  const body = text.replace(UNPRINTABLE, '').replace(/\n$/, '');
  return `${fence}${language.replace(/[^\w+#-]/g, '')}\n${body}\n${fence}`;
}

function oneLine(text: string): string {
  return text.replace(/[\r\n\t]+ */g, ' ').replace(UNPRINTABLE, '');
}

function longestBacktickRun(text: string): number {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
