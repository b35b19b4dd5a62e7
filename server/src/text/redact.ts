import { stripVTControlCharacters } from 'node:util';
import { boundSecrets } from './secrets/bound-values';
import { SECRET_WORD, secrecyOf } from './secrets/names';
import { SHORTEST_TOKEN, tokenPattern } from './secrets/tokens';
import { isName, isPlaceholder, isSecretValue, looksMadeUp } from './secrets/values';

export const REDACTED = '[redacted]';

/** Raise it when more is recognized as a secret. What is already stored is then cleaned again. */
export const REDACTION_VERSION = 3;

/** Files whose values need no quotes. */
const DATA_FILE = /\.(?:ya?ml|ini|cfg|conf|cnf|properties|service)(?:\.(?:example|sample|dist|template|j2))?$/i;
/** What nearly all text fails, in one pass. Every token holds a long unbroken run. */
const WORTH_A_LOOK =
  /pass|pwd|secret|token|credential|key|salt|cookie|curl|mysql|bearer|basic|auth|login|identified|:\/\//i;
const NAMES_A_SECRET = new RegExp(`${SECRET_WORD}|(?:api|access|secret) key|identified`, 'i');
const LONG_RUN = /[\w-]{15}/;

const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----))*(?:-----END [A-Z0-9 ]{0,50}-----)?/g;
const URL_PASSWORD = /(:\/\/[^\s:/@'"`]{0,100}:)([^\s/'"`]{1,200})(?=@[\w[$-])/g;
const AUTHORIZATION = /\b((?:Bearer|Basic) )([\w.~+/-]{16,}=*)/g;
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
  return redact(text, false);
}

/** The same for a file's text, or a part of it. Its path says whether an unquoted word is a value. */
export function redactFile(path: string, text: string): string {
  return redact(text, DATA_FILE.test(path));
}

function redact(text: string, isData: boolean): string {
  if (!text.includes('\x1b')) return redactPlain(text, isData);
  // A terminal's colour codes hide where a token begins. They are dropped only from text that holds one.
  const plain = stripVTControlCharacters(text);
  const clean = redactPlain(plain, isData);
  return clean === plain ? redactPlain(text, isData) : clean;
}

function redactPlain(text: string, isData: boolean): string {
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
  clean = redactBound(clean, isData);
  return NAMES_A_SECRET.test(clean) ? redactSpoken(clean) : clean;
}

/** Line breaks stay, so that line numbers do. */
function redactBound(text: string, isData: boolean): string {
  let [clean, at] = ['', 0];
  for (const { start, end } of boundSecrets(text, isData)) {
    clean += text.slice(at, start) + text.slice(start, end).replace(/\S.*/g, REDACTED);
    at = end;
  }
  return clean + text.slice(at);
}

/** Values that only a word before them gives away: in prose, on a command line and in SQL. */
function redactSpoken(text: string): string {
  return text
    .replace(TOLD_VALUE, (all, start: string, value: string) => (isToldSecret(value, start) ? start + REDACTED : all))
    .replace(FLAG_VALUE, (all, flag: string, gap: string, value: string) =>
      // A plain word after a flag is usually prose about it.
      (gap !== ' ' || /\d/.test(value)) && isSecretValue(value, flag) ? flag + gap + REDACTED : all,
    )
    .replace(SQL_VALUE, (all, word: string, gap: string, value: string) =>
      isSecretValue(value, word) ? word + gap + REDACTED : all,
    );
}

/** Whether a literal is or holds a credential, by its form or by the `name` that it is assigned to. */
export function looksSecret(value: string, name?: string): boolean {
  const isNamedSo = name !== undefined && NAMES_A_SECRET.test(name) && secrecyOf(name) === 'sure';
  if (isNamedSo && isSecretValue(value, name)) return true;
  return value.length >= 9 && redactSecrets(value) !== value;
}

/** After "password is", one digit will do. */
function isToldSecret(value: string, before: string): boolean {
  const isTold = /pass.* (?:is|was)/i.test(before);
  return (isTold ? /\d/.test(value) && !isName(value) : looksMadeUp(value)) && isSecretValue(value, before);
}
