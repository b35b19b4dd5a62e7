import { stripComments } from 'jsonc-parser';
import { isMap, isScalar, parseDocument, type YAMLMap } from 'yaml';
import { isEnglish, semanticsOf } from '../../languages/file-kinds';
import { type FileKey, splitFileKey } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';
import { SETTINGS_SCRIPT, settingsIn } from './script-settings';

const CATALOG = /(^|\/)(locales?|i18n|l10n|langs?|translations?|messages)\/.*\.(json|ya?ml)$/;
const DEFAULT_SETTINGS = /(^|\/)config\/defaults?\.(json|ya?ml)$/;
/** i18next picks among these by a count. */
const PLURAL_FORM = /_(zero|one|two|few|many|other|plural)$/;
const LOOKUP =
  /(?:(?:\$?\bt|\$_|\btranslate|\binstant|\b__|[cC]onfig\w*\.get(?:OrThrow)?(?:<[^(]*>)?)\(\s*|\b(?:i18nKey|keypath)=)['"`](?:\w+:)?([^'"`\n]+)|['"]([\w.-]+)['"] \| trans/g;
/** next-intl takes the first part of a key once, for all look-ups of a component. */
const OPENS_SCOPE = /\b(?:use|get)Translations\(\s*['"]([\w.]+)['"]/g;

/** Keys of the English translations, or of the default settings, that are gone while code still looks them up. */
export function lostDataKeys(change: Change): LostUse[] {
  const { before, after, written } = change;
  const files = written.filter((key) => {
    const { path } = splitFileKey(key);
    return (CATALOG.test(path) && isEnglish(path)) || DEFAULT_SETTINGS.test(path) || SETTINGS_SCRIPT.test(path);
  });
  const keysNow = new Map(files.map((file) => [file, keysIn(after, file)]));
  const kept = new Set([...keysNow.values()].flatMap((keys) => keys ?? []));
  const lost = new Map<string, { repo: string; path: string }>();
  for (const file of files) {
    const old = keysNow.get(file) && keysIn(before, change.fileBefore(file));
    for (const key of old ?? []) if (!kept.has(key)) lost.set(key, splitFileKey(file));
  }
  const lastParts = new Set(Array.from(lost.keys(), (key) => key.split('.').at(-1) ?? ''));
  const spelling = [...lastParts].flatMap((part) => after.filesWith(part));
  const users = new Set(spelling.flatMap(({ key, role, path }) => (role === 'source' && semanticsOf(path) ? key : [])));
  return [...users]
    .flatMap((user) => lookupsIn(after, user))
    .flatMap(({ subject, at }) => {
      const file = lost.get(subject);
      if (file?.repo !== at.repo) return [];
      const problem = `${file.path} no longer has the key ${subject}, which is still looked up.`;
      const remedy = 'Restore it, or change the key where it is used.';
      return { subject, problem, remedy, at, doubt: 'another file may have it' };
    });
}

/** Each key by its dotted path. JSON is YAML too. Undefined where the file holds no mapping, or is broken. */
function keysIn(state: Inspector, file: FileKey): string[] | undefined {
  if (semanticsOf(file)) return settingsIn(state, file);
  const text = state.read(file) ?? '';
  const { contents, errors } = parseDocument(file.endsWith('.json') ? stripComments(text, ' ') : text, {
    uniqueKeys: false,
  });
  return errors.length === 0 && isMap(contents) ? pathsIn(contents) : undefined;
}

function pathsIn({ items }: YAMLMap): string[] {
  return items.flatMap(({ key, value }) => {
    const name = isScalar(key) ? String(key.value) : '';
    const inner = isMap(value) ? pathsIn(value).map((path) => `${name}.${path}`) : [];
    return [name.replace(PLURAL_FORM, ''), ...inner];
  });
}

function lookupsIn(state: Inspector, user: FileKey): Pick<LostUse, 'subject' | 'at'>[] {
  const scopes = Array.from(state.read(user)?.matchAll(OPENS_SCOPE) ?? [], ([, name]) => `${name}.`);
  const prefixes = scopes.length > 0 ? scopes : [''];
  return state.linesMatching(user, /['"`]/).flatMap((at) => {
    const keys = Array.from(at.text.matchAll(LOOKUP), ([, called, piped]) => called ?? piped);
    return keys.flatMap((key) => prefixes.map((prefix) => ({ subject: `${prefix}${key}`, at })));
  });
}
