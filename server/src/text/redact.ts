import { stripVTControlCharacters } from 'node:util';
import { SHORTEST_TOKEN, tokenPattern } from './secret-tokens';

export const REDACTED = '[redacted]';

const SECRET_WORD =
  'pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass)|secret|token|credentials?|' +
  '(?:api|access|secret|private|auth|signing|encryption|master|license|account|session|app)[_-]?key(?:[_-]?base)?';
const SECRET_NAME = new RegExp(`(?:${SECRET_WORD})$`, 'i');
/** What nearly all text fails, in one pass. Every token holds a long unbroken run. */
const WORTH_A_LOOK = /pass|pwd|secret|token|credential|key|cookie|curl|mysql|bearer|basic|identified|:\/\//i;
const NAMES_A_SECRET = new RegExp(`${SECRET_WORD}|(?:api|access|secret) key|identified`, 'i');
const LONG_RUN = /[\w-]{15}/;

const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----))*(?:-----END [A-Z0-9 ]{0,50}-----)?/g;
const URL_PASSWORD = /(:\/\/[^\s:/@'"`]{0,100}:)([^\s/'"`]{1,200})(?=@[\w[$-])/g;
const AUTHORIZATION = /\b((?:Bearer|Basic) )([\w.~+/-]{16,}=*)/g;
/** `name = "value"`, `"name": "value"` and `name: string = "value"`, also with the quotes escaped, as in JSON logs. */
const QUOTED_VALUE = new RegExp(
  String.raw`(${SECRET_WORD})((?:\\?["'])?\]?\??\s{0,3}(?::\s?[\w| [\]]{1,30}=|:=|=>|={1,3}|:|\|\||\?\?)\s{0,12}(?:[\w.]{1,60} ?(?:\|\||\?\?)\s{1,12})?)(\\?["'\x60])((?:\\.|[^\\\n]){1,4000}?)\3`,
  'gi',
);
/** `NAME=value` in shells, connection strings and URLs, and YAML's `name: value`. */
const BARE_VALUE = new RegExp(
  String.raw`(${SECRET_WORD})(=|: )([^\s"'\x60&;,(){}<>[\]\\]{4,})(?![^\s"'\x60&;,)}\\])`,
  'gi',
);

/** `--name value` on a command line. */
const FLAG_VALUE = new RegExp(
  String.raw`(?<=\s)(--[\w-]{0,40}?(?:${SECRET_WORD}))( (?:\\?["'])?)([^\s"'\x60&;|,()<>[\]\\-][^\s"'\x60&;|,()<>[\]\\]{3,200})`,
  'gi',
);
/** SQL's `PASSWORD 'value'` and `IDENTIFIED BY 'value'`, and a column's `api_key text DEFAULT 'value'`. */
const SQL_VALUE = new RegExp(
  String.raw`(\bpassword|\bidentified(?: with \w{1,40})? by|(?:${SECRET_WORD})(?=["\x60]? [\w ()]{1,50} default ))((?:["\x60]? [\w ()]{1,50} default)? ')([^'\s]{1,200})(?=')`,
  'gi',
);

/** "The password is hunter2", `name = value` in INI files, and `--password value`. */
const TOLD_VALUE = new RegExp(
  String.raw`((?:${SECRET_WORD}|(?:api|access|secret) key)(?: (?:is|was|=):? |:? )["'\x60]?)([^\s"'\x60,;(){}<>[\]\\]{7,200}[^\s"'\x60,;.:(){}<>[\]\\])(?![^\s"'\x60,;.)\\]|\.\w)`,
  'gi',
);
const COMMAND_PASSWORD =
  /(\bcurl\b[^\n]{0,200}? (?:-u|--user) ?["']?[\w.@-]{1,100}:|\bmysql\w{0,10} (?:[^\n]{0,200}? )?-p["']?)([^\s"'`]{4,200})/g;
const COOKIES = /(\bcookie: )([\w.-]{1,100}=[^\n"'`]{12,4000})/gi;

/** The text with every credential that it seems to hold replaced. */
export function redactSecrets(text: string): string {
  if (!text.includes('\x1b')) return redactPlain(text);
  // A terminal's colour codes hide where a token begins. They are dropped only from text that holds one.
  const plain = stripVTControlCharacters(text);
  const clean = redactPlain(plain);
  return clean === plain ? redactPlain(text) : clean;
}

function redactPlain(text: string): string {
  let clean = text;
  if (clean.length >= SHORTEST_TOKEN && LONG_RUN.test(clean)) clean = clean.replace(tokenPattern(), REDACTED);
  if (!WORTH_A_LOOK.test(clean)) return clean;
  clean = clean
    .replace(PRIVATE_KEY, REDACTED)
    .replace(URL_PASSWORD, (all, start: string, value: string) => (isPlaceholder(value) ? all : start + REDACTED))
    .replace(COMMAND_PASSWORD, (all, start: string, value: string) => (isPlaceholder(value) ? all : start + REDACTED))
    .replace(COOKIES, (all, start: string, value: string) => (/=[^;${<]*\d/.test(value) ? start + REDACTED : all))
    .replace(AUTHORIZATION, (all, start: string, value: string) =>
      /\d|[a-z][A-Z]/.test(value) ? start + REDACTED : all,
    );
  return NAMES_A_SECRET.test(clean) ? redactNamed(clean) : clean;
}

/** Values that only the name beside them gives away. */
function redactNamed(text: string): string {
  return text
    .replace(TOLD_VALUE, (all, start: string, value: string) => (looksMadeUp(value, start) ? start + REDACTED : all))
    .replace(
      QUOTED_VALUE,
      (all, word: string, sign: string, quote: string, value: string, at: number, whole: string) =>
        isSecretValue(value, nameBefore(whole, at) + word) ? word + sign + quote + REDACTED + quote : all,
    )
    .replace(FLAG_VALUE, (all, flag: string, gap: string, value: string) =>
      // A plain word after a flag is usually prose about it.
      (gap !== ' ' || /\d/.test(value)) && isSecretValue(value, flag) ? flag + gap + REDACTED : all,
    )
    .replace(SQL_VALUE, (all, word: string, gap: string, value: string) =>
      isSecretValue(value, word) ? word + gap + REDACTED : all,
    )
    .replace(BARE_VALUE, (all, word: string, sign: string, value: string, at: number, whole: string) => {
      const name = nameBefore(whole, at) + word;
      return isBareLiteral(value, name, sign) && isSecretValue(value, name) ? word + sign + REDACTED : all;
    });
}

/** Whether a literal is or holds a credential, by its form or by the `name` that it is assigned to. */
export function looksSecret(value: string, name?: string): boolean {
  if (name !== undefined && SECRET_NAME.test(name) && isSecretValue(value, name)) return true;
  return value.length >= 9 && redactSecrets(value) !== value;
}

function nameBefore(text: string, at: number): string {
  return /[\w-]*$/.exec(text.slice(Math.max(0, at - 40), at))?.[0] ?? '';
}

/** Names such as `resetPassword` also hold routes, labels and their own spelling, which the index needs. */
function isSecretValue(value: string, name: string): boolean {
  if (value.length < 4 || isPlaceholder(value)) return false;
  const isPath = /^(?:\.{0,2}\/[a-z:{][\w:{}.-]{0,30}|[a-z-]+(?=\/))(?:\/[a-z:{][\w:{}.-]{0,30})*\/?$/.test(value);
  const isUrl = /^https?:\/\//.test(value);
  const isSentence = /^\p{Lu}[\p{Ll}']*(?: \S+)+$/u.test(value);
  const isVariableName = /^[A-Z]+(?:_[A-Z]+)+$/.test(value);
  const letters = lettersOf(value);
  return !(isPath || isUrl || isSentence || isVariableName || (letters !== '' && lettersOf(name).includes(letters)));
}

/** Unquoted, a value may as well be a variable or a type. */
function isBareLiteral(value: string, name: string, sign: string): boolean {
  if (/^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$/.test(value)) return false;
  if (sign === '=' && (name.startsWith('--') || !/[a-z]/.test(name))) return true;
  const isTypeName = sign !== '=' && /^(?:[A-Z][a-z]+\d{0,3})+$/.test(value);
  return /\d/.test(value) && !isTypeName;
}

/** Among words and names, a secret stands out by a digit within it. After "password is", one at its end will do. */
function looksMadeUp(value: string, before: string): boolean {
  const isTold = /pass.* (?:is|was)/i.test(before);
  const isName = /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$|^(?:[a-z\d]+[-_/])+[a-z]+$/.test(value);
  const isMixed = isTold ? /\d/.test(value) : /\d[A-Za-z].*\d|\d.*[A-Za-z]\d/.test(value);
  return isMixed && !isName && isSecretValue(value, before);
}

function isPlaceholder(value: string): boolean {
  return /^(?:\$\{|\$[A-Z_]+$|\$\(|\{.*\}$|<.*>$|%\(?\w*\)?[s%]$|[*x.]+$|\[redacted\]$)/.test(value);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]/g, '');
}
