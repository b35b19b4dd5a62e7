import type { Spelling } from '../../changes/indexed-text';
import { semanticsOf } from '../../languages/file-kinds';
import { type Expr, REQUEST_PART } from '../../model/code-facts';
import { type FileKey, fileKey, keyOf, splitFileKey } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

/** The objects on which one part of an application leaves things for another, each with its spellings. */
const HOLDERS = [
  String.raw`(?:req|request)`,
  String.raw`(?:req|request|ctx)\.session|(?<![.\w])session(?=\[)`,
  String.raw`(?:ctx|request|app)\.state`,
  'locals',
  'app',
  'db',
  'g',
];
const ASSIGNS = String.raw`\s*(?:\?\?|\|\|)?=(?!=)`;

/** What was put on a request, its session or the application, is set nowhere now, and is still read. */
export function lostContextKeys(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return comparison.files
    .filter((file) => semanticsOf(file.path) && !before.isTest(file))
    .flatMap(({ repo, path }) =>
      HOLDERS.flatMap((holder) => {
        const key = fileKey(repo, path);
        const kept = keysSetIn(after.read(change.fileNow(key)), holder);
        const lost = [...keysSetIn(before.read(key), holder)].filter(([name]) => !kept.has(name));
        return lost.flatMap(([name, written]) =>
          readsOfUnset(after, holder, name)
            .filter((at) => at.repo === repo && semanticsOf(at.path) === semanticsOf(path))
            .map((at) => ({
              subject: name,
              problem: `${path} no longer sets ${name} on ${written}, and it is still read there.`,
              remedy: 'Set it again, or change what reads it.',
              at,
              doubt: 'a library may set it',
            })),
        );
      }),
    );
}

/** `req.user.teamId`, where the literal that middleware puts there has lost that key. */
export function lostAttachedKeys(change: Change): LostUse[] {
  const { before, after, written } = change;
  return written.flatMap((key) => {
    const kept = attachedLiterals(after, key);
    return [...attachedLiterals(before, change.fileBefore(key))].flatMap(([holder, had]) => {
      const lost = had.filter((name) => kept.get(holder)?.includes(name) === false);
      const setters =
        lost.length > 0 ? after.sourceLinesWith(holder, new RegExp(String.raw`\.${holder}${ASSIGNS}`)) : [];
      if (setters.some((at) => keyOf(at) !== key)) return [];
      return lost.flatMap((name) =>
        readsOfUnset(after, String.raw`(?:req|request|ctx|locals|state)\.${holder}`, name).map((at) => ({
          subject: name,
          problem: `${splitFileKey(key).path} no longer gives ${holder} the key ${name}, which is still read.`,
          remedy: 'Give it again, or change what reads it.',
          at,
          doubt: 'other code may add it',
        })),
      );
    });
  });
}

/** The keys of what a file puts on a request, by its name there, where that is always a literal without a spread. */
function attachedLiterals(state: Inspector, key: FileKey): Map<string, string[]> {
  const keys = new Map<string, Expr[]>();
  for (const [name, value] of state.codebase.file(key)?.code.attached ?? []) {
    const own = typeof value === 'object' && value?.kind === 'object' ? value.properties.map(([it]) => it) : [null];
    keys.set(name, [...(keys.get(name) ?? []), ...own]);
  }
  const isWord = (it: Expr): it is string => typeof it === 'string' && /^\w+$/.test(it);
  return new Map([...keys].flatMap(([name, all]) => (isWord(name) && all.every(isWord) ? [[name, all]] : [])));
}

/** The holder as it is written, by each key. */
function keysSetIn(text: string | undefined, holder: string): Map<string, string> {
  const setting = new RegExp(String.raw`\b(${holder})(?:\.(\w+)|\[['"](\w+)['"]\])${ASSIGNS}`, 'g');
  const found = Array.from(text?.matchAll(setting) ?? [], ([, written = '', member, item = '']) => ({
    name: member ?? item,
    written,
  }));
  const ownKeys = found.filter(({ name, written }) => !(/^req(uest)?$/.test(written) && REQUEST_PART.test(name)));
  return new Map(ownKeys.map(({ name, written }) => [name, written]));
}

function readsOfUnset(state: Inspector, holder: string, name: string): Spelling[] {
  const isSet = new RegExp(
    String.raw`(\.${name}|\[['"]${name}['"]\])${ASSIGNS}|\b(decorate\w*|set(attr|default)?|defineProperty|assign|update)\(.*\b${name}\b`,
  );
  const isRead = new RegExp(String.raw`(?<!delete )\b(?:${holder})(\??\.${name}\b|(\[|\.get\()['"]${name}['"])`);
  const reads = state.sourceLinesWith(name, isRead);
  return reads.length > 0 && state.sourceLinesWith(name, isSet).length === 0 ? reads : [];
}
