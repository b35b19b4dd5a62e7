export const SECRET_WORD =
  '(?:api|access|secret|private|auth|signing|encryption|master|license|account|session|app)[_-]?key(?:[_-]?base)?|' +
  'pass(?:word|wd|phrase)|(?<![a-z])(?:pwd|pass)|secret|token|credentials?';

/** `sure`: whatever it holds is a credential. `likely`: only a value that looks made up is one. */
export type Secrecy = 'sure' | 'likely';

const UP_TO_LAST_SECRET_WORD = new RegExp(`^.*(?:${SECRET_WORD})(?=s?(?:_|\\d|$))`);
/** After the secret word, these say which one it is, or how it is written. */
const QUALIFIER =
  /^(?:prod(?:uction)?|dev(?:elopment)?|stag(?:e|ing)|test|qa|live|local|old|new|next|prev(?:ious)?|default|fallback|primary|secondary|backup|admin|value|str(?:ing)?|plain|raw|hex|b(?:ase)?64|v?\d+)$/;
/** At the end of a name, these say that it holds something about a secret. */
const DESCRIPTION =
  /^(?:url|uri|endpoint|path|route|page|file|dir|name|id|field|label|title|text|message|error|hint|placeholder|prompt|header|cookie|param|type|kind|mode|format|algorithm|regexp?|pattern|length|size|count|limit|ttl|expiry|timeout|at|prefix|table|column|env|var|ref|version|icon|color|class)s?$/;
const MAY_BE_SECRET = /_(?:keys?|salt)$/;

/** What the name of a variable, key, header or element says about its value. */
export function secrecyOf(name: string): Secrecy | undefined {
  const words = name
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|[^A-Za-z\d]+/g, '_')
    .toLowerCase()
    .replace(/_+$/, '');
  const head = UP_TO_LAST_SECRET_WORD.exec(words)?.[0];
  if (head === undefined) return MAY_BE_SECRET.test(words) ? 'likely' : undefined;
  const suffixes = words.slice(head.length).split('_').filter(Boolean);
  if (suffixes.every((word) => QUALIFIER.test(word))) return 'sure';
  return DESCRIPTION.test(suffixes.at(-1) ?? '') ? undefined : 'likely';
}
