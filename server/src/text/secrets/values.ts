const DOTTED_NAME = /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+$/;

/** Names such as `resetPassword` also hold routes, labels and their own spelling, which the index needs. */
export function isSecretValue(value: string, name: string): boolean {
  if (value.length < 4 || isPlaceholder(value)) return false;
  const isPath = /^(?:\.{0,2}\/[a-z:{][\w:{}.-]{0,30}|[a-z-]+(?=\/))(?:\/[a-z:{][\w:{}.-]{0,30})*\/?$/.test(value);
  const isUrl = /^https?:\/\//.test(value);
  const isSentence = /^\p{Lu}[\p{Ll}']*(?: \S+)+$/u.test(value);
  const isVariableName = /^[A-Z]+(?:_[A-Z]+)+$/.test(value);
  const letters = lettersOf(value);
  return !(isPath || isUrl || isSentence || isVariableName || (letters !== '' && lettersOf(name).includes(letters)));
}

/** Among words and names, a secret stands out by digits between its letters. */
export function looksMadeUp(value: string): boolean {
  const isMixed = /\d[A-Za-z].*\d|\d.*[A-Za-z]\d/.test(value.slice(0, 200));
  return isMixed && value.length >= 8 && !isName(value) && !/\s|^\/|\$\{/.test(value);
}

export function isName(value: string): boolean {
  return DOTTED_NAME.test(value) || /^(?:[a-z\d]+[-_/])+[a-z]+$/.test(value);
}

/** Unquoted, a value in code or prose may as well be a variable or a type. */
export function isBareLiteral(value: string, name: string, sign: string): boolean {
  if (DOTTED_NAME.test(value)) return false;
  if (sign === '=' && (name.startsWith('--') || !/[a-z]/.test(name))) return true;
  const isTypeName = sign !== '=' && /^(?:[A-Z][a-z]+\d{0,3})+$/.test(value);
  return /\d/.test(value) && !isTypeName;
}

/** What a data file says about a credential in place of one: `id-token: write`. */
export function isSetting(value: string): boolean {
  return /^(?:true|false|null|none|read|write|inherit|include|omit|required|optional|string|text|\*[\w-]+)$/i.test(
    value,
  );
}

export function isPlaceholder(value: string): boolean {
  return /^(?:\$\{|\$[A-Z_]+$|\$\(|\{.*\}$|<.*>$|%\(?\w*\)?[s%]$|[*x.]+$|\[redacted\]$)/.test(value);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]/g, '');
}
