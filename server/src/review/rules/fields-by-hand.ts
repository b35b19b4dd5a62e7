import type { InputField } from '../../frameworks/shared/shapes/object-schemas';
import type { CodeFile } from '../../graph/code-file';
import { escapePattern } from '../../text/patterns';

const BODY = String.raw`(?:req|request)\.(?:body|json|get_json|data)\b(?:\([^()]*\))?|json\.loads\(request\.body\)`;
const BODY_VARIABLE = new RegExp(String.raw`\b(\w+)\s*=\s*(?:await )?(?:${BODY})(?: or \{\})?;?\s*$`, 'm');
const UNSURE_BLOCK = /^[\s}]*(if(?! request\.method ==)|elif|else|except|catch|for|while|case)\b/;
const UNSURE_OR_CAUGHT = new RegExp(String.raw`${UNSURE_BLOCK.source}|^\s*try\b`);
const BRANCHES_ON_VALUE = /^\s*(if\b(?!.*(\.method|typeof ))[^!]*===? ?['"]|switch\b|match\b)/;
const LIST_OF_NAMES = /[[(]\s*(['"]\w+['"](?:\s*,\s*['"]\w+['"])*)\s*,?\s*[\])]/g;
const REFUSES = /\b4(00|22)\b|BAD_REQUEST|BadRequest/;

/** The fields that a handler itself cannot do without, by its text. */
export function fieldsDemandedIn(text: string, { hasDictionaries }: CodeFile['semantics']): InputField[] {
  const handler = commonPartOf(text);
  const [, variable] = BODY_VARIABLE.exec(handler) ?? [];
  const body = `(?:${BODY}${variable === undefined ? '' : `|\\b${escapePattern(variable)}\\b`})`;
  const names = [
    ...listedIn(handler, body),
    ...(hasDictionaries ? takenIn(handler, body) : typeCheckedIn(handler, body)),
  ];
  return [...new Set(names)].map((name) => ({ names: [name], isRequired: true }));
}

/** After a branch on a value that returns, only the other kinds of request are checked. */
function commonPartOf(handler: string): string {
  const lines = handler.split('\n');
  const indentationOf = (line: string): number => line.search(/\S|$/);
  const returnsEarly = (line: string, at: number): boolean => {
    if (!BRANCHES_ON_VALUE.test(line)) return false;
    const end = lines.findIndex(
      (it, below) => below > at && it.trim() !== '' && indentationOf(it) <= indentationOf(line),
    );
    return lines.slice(at, end < 0 ? undefined : end).some((it) => /\breturn\b/.test(it));
  };
  const branch = lines.findIndex(returnsEarly);
  return branch < 0 ? handler : lines.slice(0, branch).join('\n');
}

/** `for field in ["name", "size"]: if field not in data: abort(400)`, where that is the handler's only such list. */
function listedIn(handler: string, body: string): string[] {
  const testsEach = new RegExp(
    String.raw`!${body}\[\w+\]|\b\w+ not in ${body}|\bnot all\(\w+ in ${body}|\bnot ${body}\.get\(\w+\)`,
  );
  const lists = [...handler.matchAll(LIST_OF_NAMES)].filter(({ index }) =>
    /(\bin|\bof|required\w*\s*=|missing\w*\s*=)\s*$/i.test(handler.slice(0, index)),
  );
  if (lists.length !== 1 || !testsEach.test(handler) || !REFUSES.test(handler)) return [];
  return lists[0]?.[1]?.match(/\w+/g) ?? [];
}

/** `if (typeof size !== 'number') return res.sendStatus(400)` refuses a body without it too. */
function typeCheckedIn(handler: string, body: string): string[] {
  const [, destructured = ''] = new RegExp(String.raw`\{([^{}]*)\}\s*=\s*(?:await )?${body}(?!\.)`).exec(handler) ?? [];
  const plainNames = destructured.split(',').map((it) => it.trim());
  const check = /typeof ([\w.]+) !==? ['"](?!undefined)|!Array\.isArray\(([\w.]+)\)/g;
  const memberOfBody = new RegExp(String.raw`^${body}\.(\w+)$`);
  const fieldOf = (checked: string): string[] =>
    plainNames.includes(checked) ? [checked] : (memberOfBody.exec(checked)?.slice(1) ?? []);
  const lines = handler.split('\n');
  const refusals = lines.filter((_, at) => refusesOutright(lines, at)).join('\n');
  return [...refusals.matchAll(check)].flatMap(([, typed, listed]) => fieldOf(typed ?? listed ?? ''));
}

/** The line is a test that every request meets, and any one of its parts is enough for a refusal. */
function refusesOutright(lines: readonly string[], at: number): boolean {
  const [line = '', next = ''] = lines.slice(at);
  return (
    /^\s*if\b(?!.*(\band\b|&&))/.test(line) &&
    REFUSES.test(`${line}\n${next}`) &&
    !isInUnsureBlock(lines, at, UNSURE_BLOCK)
  );
}

/** `data["name"]` raises where the key is missing, and `if "name" not in data` mostly refuses. */
function takenIn(handler: string, body: string): string[] {
  const lines = handler.split('\n');
  const subscript = new RegExp(String.raw`${body}\[['"](\w+)['"]\](?!\s*=[^=])`, 'g');
  const absence = new RegExp(String.raw`['"](\w+)['"] not in ${body}`, 'g');
  const namesIn = (line: string, pattern: RegExp): string[] =>
    Array.from(line.matchAll(pattern), ([, name = '']) => name);
  const isFilledIn = (name: string): boolean =>
    new RegExp(String.raw`['"]${name}['"](\]\s*=[^=]| in )|\.(get|setdefault)\(['"]${name}['"]`).test(handler);
  return lines.flatMap((line, at) => {
    if (refusesOutright(lines, at)) return namesIn(line, absence);
    if (isInUnsureBlock(lines, at, UNSURE_OR_CAUGHT)) return [];
    return /\b(if|elif|and|or)\b|^\s*#/.test(line) ? [] : namesIn(line, subscript).filter((name) => !isFilledIn(name));
  });
}

function isInUnsureBlock(lines: readonly string[], at: number, opening: RegExp): boolean {
  let depth = lines[at]?.search(/\S/) ?? 0;
  for (const above of lines.slice(0, at).reverse()) {
    const indentation = above.search(/\S/);
    if (indentation < 0 || indentation >= depth) continue;
    if (opening.test(above)) return true;
    depth = indentation;
  }
  return false;
}
