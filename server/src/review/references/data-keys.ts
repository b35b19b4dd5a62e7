import { isMap, isScalar, parseDocument, type YAMLMap } from 'yaml';
import { isEnglish, semanticsOf } from '../../languages/file-kinds';
import { type FileKey, splitFileKey } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

const CATALOG = /(^|\/)(locales?|i18n|l10n|langs?|translations?|messages)\/.*\.(json|ya?ml)$/;
const DEFAULT_SETTINGS = /(^|\/)config\/defaults?\.(json|ya?ml)$/;
/** i18next picks among these by a count. */
const PLURAL_FORM = /_(zero|one|two|few|many|other|plural)$/;
const LOOKS_UP = String.raw`(\$?\bt|\$_|\btranslate|\binstant|\b__|[cC]onfig\w*\.get(<.*>)?)\(\s*|\b(i18nKey|keypath)=`;
/** next-intl takes the first part of a key once, for all look-ups of a component. */
const OPENS_SCOPE = /\b(?:use|get)Translations\(\s*['"]([\w.]+)['"]/g;

/** Keys of the English translations, or of the default settings, that are gone while code still looks them up. */
export function lostDataKeys(change: Change): LostUse[] {
  const { before, after, written } = change;
  const files = written.filter((key) => {
    const { path } = splitFileKey(key);
    return (CATALOG.test(path) && isEnglish(path)) || DEFAULT_SETTINGS.test(path);
  });
  const keysNow = new Map(files.map((file) => [file, keysIn(after, file)]));
  const kept = new Set([...keysNow.values()].flatMap((keys) => keys ?? []));
  return files.flatMap((file) => {
    const old = keysNow.get(file) && keysIn(before, change.fileBefore(file));
    const lost = [...new Set(old)].filter((key) => !kept.has(key));
    return lost.flatMap((subject) =>
      lookupsOf(after, file, subject).map((at) => ({
        subject,
        problem: `${splitFileKey(file).path} no longer has the key ${subject}, which is still looked up.`,
        remedy: 'Restore it, or change the key where it is used.',
        at,
        doubt: 'another file may have it',
      })),
    );
  });
}

/** Each key by its dotted path. JSON is YAML too. Undefined where the file holds no mapping, or is broken. */
function keysIn(state: Inspector, file: FileKey): string[] | undefined {
  const text = state.read(file) ?? '';
  const { contents, errors } = parseDocument(text, { uniqueKeys: false });
  return errors.length === 0 && isMap(contents) ? pathsIn(contents) : undefined;
}

function pathsIn({ items }: YAMLMap): string[] {
  return items.flatMap(({ key, value }) => {
    const name = isScalar(key) ? String(key.value) : '';
    const inner = isMap(value) ? pathsIn(value).map((path) => `${name}.${path}`) : [];
    return [name.replace(PLURAL_FORM, ''), ...inner];
  });
}

function lookupsOf(state: Inspector, file: FileKey, key: string): LostUse['at'][] {
  const quoted = (text: string): string => String.raw`['"\x60](\w+:)?${escapePattern(text)}['"\x60]`;
  const lookup = (text: string): RegExp =>
    new RegExp(String.raw`(${LOOKS_UP})${quoted(text)}|${quoted(text)} \| trans`);
  const users = state
    .filesWith(key.split('.').at(-1) ?? '')
    .filter(({ repo, role, path }) => repo === splitFileKey(file).repo && role === 'source' && semanticsOf(path));
  return users.flatMap((user) => {
    const scopes = Array.from(state.read(user.key)?.matchAll(OPENS_SCOPE) ?? [], ([, name]) => `${name}.`);
    const prefixes = scopes.length > 0 ? scopes.filter((it) => key.startsWith(it)) : [''];
    return prefixes.flatMap((prefix) => state.linesMatching(user.key, lookup(key.slice(prefix.length))));
  });
}
