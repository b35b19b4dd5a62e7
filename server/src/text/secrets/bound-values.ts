import { literalAt, literalsOfExpression, matchAt, type TextRange } from './literals';
import { type Secrecy, secrecyOf } from './names';
import { isBareLiteral, isSecretValue, isSetting, looksMadeUp } from './values';

/** A name that speaks of a secret, where it stands in a text. */
interface Mention extends TextRange {
  text: string;
  name: string;
  /** What stands just before it. */
  before: string;
  /** In a data file a value needs no quotes. */
  isData: boolean;
}

/** A value that goes with a name. Unless it `isValue`, it only stands near, and counts if it looks made up. */
type Candidate = TextRange & { isValue: boolean };

const HINT = /pass|pwd|secret|token|credential|[\w-]key|_salt/gi;
const MAX_NAME = 80;
const REST_OF_NAME = /[\w-]{0,80}/y;
const NAME_END = String.raw`(?:\\?["'\x60])?`;

const ASSIGNS = new RegExp(
  String.raw`${NAME_END}[\])]?[?!]?[ \t]{0,40}(:=|=>|[!=]==?|(?:\|\||\?\?|\?)?=|:(?!:)|\|\||\?\?|(?<=[\])] )or\b)[ \t]{0,80}`,
  'y',
);
const BARE_WORD = /[^\s"'`&;,(){}<>[\]\\]{4,2000}(?![^\s"'`&;,)}\\])/y;
const DATA_SCALAR = /(?![[{|>#!])\S{4,2000}(?=[ \t]*(?:#.*)?$)/my;
const YAML_PROPERTIES = /(?:(?:&[\w-]+|!!\w+) +){0,2}/y;
const YAML_BLOCK = /[|>][-+\d]{0,2}[ \t]*(?:#.*)?(?=\n)/y;
const DEFAULT_IN_PLACEHOLDER = /["']?\$\{[\w.-]+:[-=]?([^\s${}]+)\}/dy;
const PAIRED_VALUE = new RegExp(
  String.raw`${NAME_END}[:,]?\s{0,80}(?:["']?(?:type|description|required|noEcho)["']?\s*[:=][^\n]{0,200}\n\s{0,80}){0,3}` +
    String.raw`\\?["']?(?:\w{0,12}value|default)\\?["']?[ \t]*[:=][ \t]*`,
  'iy',
);
const IS_THE_KEY = /\b\w{0,12}(?:name|key)\\?["']?[ \t]*[:=][ \t]*\\?["']?$/i;
const VALUE_BEFORE_KEY = /\bvalue["']?\s*[:=]\s*["']?([^\s"',]+)["']?,?\s*["']?(?:name|key)["']?\s*[:=]\s*["']?$/di;
const ELEMENT_TEXT =
  /(?:<\/\w+|["']?(?: [^<>\n]{0,100})?)>\s{0,80}(?:<(?:value|string)>\s{0,80})?(?:<!\[CDATA\[)?([^\s<>\]]{4,2000})(?:\]\]>)?\s{0,80}<\//dy;
const NEXT_ARGUMENT = /\\?["'`]\s{0,8}(?:,\s{0,80}(?:default\w*\s*[=:]\s*)?|\)?\s*\{\s{0,80})/y;
const KEYED_CALL = /(?:get|set|put|env|config|header|append|define|fetch|\.str)\w*\(\s*\\?["'`]$/i;
/** `basicAuth('user', 'value')`, `auth=('user', 'value')` and `smtp.login('user', 'value')`. */
const AFTER_USER =
  /(?:(?:basic|digest)_?auth\w{0,20}|auth ?[=:] ?|\.auth|\.login)[([]\s{0,40}(?:["'][^"'\n]{1,100}["']|[\w.]{1,100}),\s{0,40}["']([^\s"']{4,200})["']\s{0,40}[)\]]/dgi;

/** The ways in which code and data tie a value to a name. */
const BINDINGS: ((mention: Mention) => Candidate[])[] = [assigned, paired, inElement, passedBeside, passedToSetter];

/** The values that are secrets by what they are assigned to or paired with, in order and not overlapping. */
export function boundSecrets(text: string, isData: boolean): TextRange[] {
  const found = passwordsAfterUsers(text);
  const hints = new RegExp(HINT);
  for (let hint; (hint = hints.exec(text));) {
    const start = startOfName(text, hint.index);
    const end = hint.index + (matchAt(REST_OF_NAME, text, hint.index)?.[0].length ?? 0);
    hints.lastIndex = end;
    const name = text.slice(start, end);
    const secrecy = rememberedSecrecy(name);
    if (!secrecy) continue;
    const mention = { text, name, start, end, isData, before: text.slice(Math.max(0, start - 60), start) };
    for (const binding of BINDINGS) found.push(...binding(mention).filter((it) => isSecret(mention, secrecy, it)));
  }
  const apart: TextRange[] = [];
  for (const range of found.sort((a, b) => a.start - b.start))
    if (range.start >= (apart.at(-1)?.end ?? 0)) apart.push(range);
  return apart;
}

/** No name speaks of these: their place in a pair does. */
function passwordsAfterUsers(text: string): TextRange[] {
  const values = Array.from(text.matchAll(AFTER_USER)).flatMap((match) => groupOf(match));
  return values.filter(({ start, end }) => isSecretValue(text.slice(start, end), 'password'));
}

function startOfName(text: string, at: number): number {
  let start = at;
  while (start > 0 && at - start < MAX_NAME && /[\w-]/.test(text[start - 1] ?? '')) start--;
  return start;
}

const secrecies = new Map<string, Secrecy | undefined>();

function rememberedSecrecy(name: string): Secrecy | undefined {
  if (secrecies.size > 10_000) secrecies.clear();
  if (!secrecies.has(name)) secrecies.set(name, secrecyOf(name));
  return secrecies.get(name);
}

function isSecret({ text, name }: Mention, secrecy: Secrecy, { start, end, isValue }: Candidate): boolean {
  const value = text.slice(start, end);
  // In `'?token=' + token + '&a'` it is code that stands between the quotes.
  if (/^ ?[+,;)] |^[ \t]*$/.test(value)) return false;
  return ((secrecy === 'sure' && isValue) || looksMadeUp(value)) && isSecretValue(value.trim(), name);
}

function groupOf(match: RegExpExecArray | null, offset = 0): Candidate[] {
  const [start, end] = match?.indices?.[1] ?? [];
  return start === undefined || end === undefined ? [] : [{ start: start + offset, end: end + offset, isValue: true }];
}

/** `name = value` and `name: value`, and `${NAME:-value}` in shells and templates. */
function assigned(mention: Mention): Candidate[] {
  const { text, start, end, before } = mention;
  const placeholder = /\$\{[\w.-]*$/.exec(before);
  if (placeholder) return groupOf(matchAt(DEFAULT_IN_PLACEHOLDER, text, start - placeholder[0].length));
  const [gap, sign] = matchAt(ASSIGNS, text, end) ?? [];
  return gap === undefined || sign === undefined ? [] : valueAt(mention, end + gap.length, sign, gap.endsWith(sign));
}

function valueAt(mention: Mention, from: number, sign: string, isTight: boolean): Candidate[] {
  const { text } = mention;
  const at = from + (matchAt(YAML_PROPERTIES, text, from)?.[0].length ?? 0);
  const fallback = groupOf(matchAt(DEFAULT_IN_PLACEHOLDER, text, at));
  if (fallback.length > 0) return fallback;
  if (sign === ':') {
    const block = matchAt(YAML_BLOCK, text, at);
    if (block) return linesBelow(mention, at + block[0].length).map((line) => ({ ...line, isValue: true }));
    if (text[at] === '\n') return linesBelow(mention, at).flatMap((line) => scalarOnLine(mention, line));
  }
  const mayBeBare = mention.isData || (sign === '=' && isTight) || (sign === ':' && !isTight);
  const bare = mayBeBare && !literalAt(text, at) ? bareValue(mention, at, sign) : [];
  return bare.length > 0 ? bare : literalsOfExpression(text, at, sign === ':');
}

function bareValue({ text, name, isData }: Mention, at: number, sign: string): Candidate[] {
  const scalar = isData ? matchAt(DATA_SCALAR, text, at)?.[0] : undefined;
  if (scalar) return isSetting(scalar) ? [] : [{ start: at, end: at + scalar.length, isValue: true }];
  const word = matchAt(BARE_WORD, text, at)?.[0];
  return word && isBareLiteral(word, name, sign) ? [{ start: at, end: at + word.length, isValue: true }] : [];
}

/** The lines after the one that ends at `lineEnd`, as far as they are indented deeper than the name or are list items. */
function linesBelow({ text, before }: Mention, lineEnd: number): TextRange[] {
  const column = before.length - before.lastIndexOf('\n') - 1;
  const line = /\n+([ \t]*(?:- )?)(.*)/y;
  const lines: TextRange[] = [];
  for (let match = matchAt(line, text, lineEnd); match && lines.length < 200; match = line.exec(text)) {
    const [, indent = '', content = ''] = match;
    if (indent.length <= column) break;
    lines.push({ start: line.lastIndex - content.length, end: line.lastIndex });
  }
  return lines;
}

/** A line that holds nothing but a value. Any other belongs to a nested mapping or to a block of code. */
function scalarOnLine(mention: Mention, { start, end }: TextRange): Candidate[] {
  const { text } = mention;
  const literal = literalAt(text, start);
  if (literal) return /^[,;]?\s*$/.test(text.slice(literal.after, end)) ? [{ ...literal, isValue: true }] : [];
  return /^\S*[^\s:]$/.test(text.slice(start, end)) ? bareValue(mention, start, ':') : [];
}

/** `name: DB_PASSWORD` beside `value: ...`, in either order, in YAML, JSON, XML and code. */
function paired(mention: Mention): Candidate[] {
  const { text, start, end, before } = mention;
  const gap = matchAt(PAIRED_VALUE, text, end)?.[0];
  if (gap) return valueAt(mention, end + gap.length, ':', false);
  if (!IS_THE_KEY.test(before)) return [];
  const from = Math.max(0, start - 300);
  return groupOf(VALUE_BEFORE_KEY.exec(text.slice(from, start)), from);
}

/** `<password>value</password>`, `<entry key="password">value</entry>` and a property list's pairs. */
function inElement({ text, end, before }: Mention): Candidate[] {
  const namesElement = /<(?:\w+:)?$|(?:<(?:key|name)>|\b(?:key|name)=["'])[\w.]*$/.test(before);
  return namesElement ? groupOf(matchAt(ELEMENT_TEXT, text, end)) : [];
}

/** `getenv("PASSWORD", "value")` and `setHeader('X-Api-Key', 'value')`. In a list of names, the next is just a name. */
function passedBeside({ text, end, before }: Mention): Candidate[] {
  const gap = matchAt(NEXT_ARGUMENT, text, end)?.[0];
  if (!gap) return [];
  const isKeyed = KEYED_CALL.test(before.replace(/[\w.:]*$/, ''));
  const opensBlock = gap.includes('{');
  if (opensBlock && !isKeyed) return literalsOfExpression(text, end + gap.indexOf('{'), false);
  return literalsOfExpression(text, end + gap.length, false).map((it) => ({ ...it, isValue: it.isValue && isKeyed }));
}

/** `setPassword("value")`. */
function passedToSetter({ text, name, end }: Mention): Candidate[] {
  const literal = text[end] === '(' ? literalAt(text, end + 1) : undefined;
  return literal ? [{ ...literal, isValue: /^(?:set|with)/i.test(name) }] : [];
}
