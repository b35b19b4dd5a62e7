import type { FileKey } from '../../model/ids';
import { readProjectFile } from '../../project/read-file';
import { stemsOf } from '../../text/words';
import type { Workspace } from '../sources/source';
import { overlapOf, readTask, type Task } from './task';

const CATALOG =
  /(^|\/)(locales?|i18n|l10n|langs?|languages|translations?|messages|intl)\/.*\.(json|ya?ml|po|xlf|properties|[jt]s)$/i;
/** The share of a task's words that must be foreign to the code before it is taken for another language. */
const FOREIGN_SHARE = 0.5;
const MAX_CATALOGS = 2;
const MAX_MESSAGES = 3;
const LOOK_BACK_LINES = 2;

export interface Translation {
  task: Task;
  /** The messages' keys or originals, through which the task was understood. */
  keys: string[];
}

/** Code is in English, and a user may not be. The project's own translations lead from their words to the code's. */
export function translateTask({ project, index }: Workspace, task: Task): Translation | undefined {
  const isCode = (key: FileKey): boolean => index.file(key)?.role === 'source' && !CATALOG.test(key.replace(':', '/'));
  const foreign = task.terms.filter(({ postings }) => !postings.some(({ key }) => isCode(key)));
  if (foreign.length === 0 || foreign.length < task.terms.length * FOREIGN_SHARE) return undefined;

  const weights = new Map<FileKey, number>();
  for (const { postings, rarity } of foreign) {
    for (const { key } of postings) {
      if (CATALOG.test(key.replace(':', '/'))) weights.set(key, (weights.get(key) ?? 0) + rarity);
    }
  }
  const messages = [...weights]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_CATALOGS)
    .flatMap(([key]) => {
      const file = index.file(key);
      return messagesIn((file && readProjectFile(project, file.repo, file.path)) ?? '');
    })
    .map(({ key, text }) => {
      const stems = new Set(stemsOf(text));
      const { share, words } = overlapOf(task, stems);
      // An English task with a word that only the English catalog holds needs no translating.
      const isForeign = foreign.some(({ stem }) => stems.has(stem)) && key !== text;
      return { key, words, fit: isForeign ? share * Math.sqrt(words.length / stems.size) : 0 };
    })
    .filter(({ fit }) => fit > 0)
    .sort((a, b) => b.fit - a.fit);

  const covered = new Set<string>();
  const keys: string[] = [];
  for (const { key, words, fit } of messages) {
    if (keys.length === MAX_MESSAGES || fit < messages[0]!.fit / 2) break;
    if (words.every((word) => covered.has(word))) continue;
    keys.push(key);
    for (const word of words) covered.add(word);
  }
  if (covered.size < foreign.length / 3 || keys.length === 0) return undefined;
  const own = task.terms.filter((term) => !foreign.includes(term) && !covered.has(term.word)).map(({ word }) => word);
  return { task: readTask(index, task.text, [...keys, ...own].join(' ')), keys };
}

/** `"key": "text"` and `key = text` on one line, or gettext's and XLIFF's original just above its translation. */
function messagesIn(catalog: string): { key: string; text: string }[] {
  const lines = catalog.split('\n');
  return lines.flatMap((line, at) => {
    const translated = /^\s*(?:msgstr\S* "|<target[^>]*>)(.*)/.exec(line)?.[1];
    if (translated !== undefined) {
      const before = lines.slice(Math.max(0, at - LOOK_BACK_LINES), at).join('\n');
      const key = /(?:msgid "|<source>)([^"<]+)/.exec(before)?.[1];
      return key ? [{ key, text: translated.replace(/"$|<\/target>$/, '') }] : [];
    }
    const [, quoted, bare, text] =
      /^\s*(?:"((?:[^"\\]|\\.)+)"|'?([\w.-]+)'?)\s*[:=]\s*["']?(.{2,}?)["']?,?$/.exec(line) ?? [];
    return text ? [{ key: quoted ?? bare ?? '', text }] : [];
  });
}
