import type { Spelling } from '../../changes/indexed-text';
import { semanticsOf } from '../../languages/file-kinds';
import { REQUEST_PART } from '../../model/code-facts';
import { fileKey } from '../../model/ids';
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
