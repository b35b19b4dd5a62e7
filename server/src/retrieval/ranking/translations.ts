import type { FileKey } from '../../model/ids';
import { readProjectFile } from '../../project/read-file';
import { isStopWord, stemOf, stemsOf, wordsOf } from '../../text/words';
import type { Workspace } from '../sources/source';
import { isFunctionWord } from './function-words';
import { readTask, type Task, type Term } from './task';

const CATALOG =
  /[:/](locales?|i18n|l10n|langs?|languages|translations?|messages|intl)\/.*\.(json|ya?ml|po|xlf|properties|[jt]s)$/i;
/** The share of a task's words that only the catalogs may hold before it is taken for another language. */
const FOREIGN_SHARE = 0.5;
/** How regularly two words must go together, as Dice's coefficient, to be taken for each other's translation. */
const LEAST_AGREEMENT = 0.25;
const NEARLY_AS_GOOD = 0.8;
const LOOK_BACK_LINES = 2;

interface Message {
  /** The words of its key or original. */
  original: Set<string>;
  translated: Set<string>;
}

export interface Translation {
  task: Task;
  /** The code's words that the task's were taken to mean. */
  words: string[];
}

/** Code is in English, and a user may not be. The project's own translations serve as the dictionary. */
export function translateTask({ project, index }: Workspace, task: Task): Translation | undefined {
  const isInCode = ({ postings }: Term): boolean =>
    postings.some(({ key }) => index.file(key)?.role === 'source' && !CATALOG.test(key));
  const terms = task.terms.filter(({ word }) => !isFunctionWord(word));
  const foreign = terms.filter((term) => !isInCode(term) && term.postings.some(({ key }) => CATALOG.test(key)));
  const known = terms.filter(({ postings }) => postings.length > 0);
  if (foreign.length === 0 || foreign.length < known.length * FOREIGN_SHARE) return undefined;

  const weights = new Map<FileKey, number>();
  for (const { key, weight } of known.flatMap(({ postings }) => postings)) {
    if (CATALOG.test(key)) weights.set(key, (weights.get(key) ?? 0) + 1 + Math.log10(weight) / 10);
  }
  const catalog = index.file([...weights].sort((a, b) => b[1] - a[1])[0]?.[0] ?? '');
  const messages = messagesIn((catalog && readProjectFile(project, catalog.repo, catalog.path)) ?? '');
  const frequency = countWords(messages);
  const meanings = new Map<Term, string | undefined>();
  for (const [at, term] of known.entries()) {
    // Text without spaces comes as overlapping pairs of characters, and the pair after a word straddles two.
    const before = known[at - 1];
    const straddles = before && meanings.get(before) && before.stem.length === 2 && before.stem[1] === term.stem[0];
    meanings.set(term, straddles ? undefined : meaningOf(term.stem, messages, frequency));
  }
  const words = [...new Set([...meanings.values()].filter((word) => word !== undefined))];
  if (foreign.filter((term) => meanings.get(term)).length < foreign.length / 3) return undefined;
  const own = known.filter((term) => !meanings.get(term) && isInCode(term)).map(({ word }) => word);
  return { task: readTask(index, task.text, [...words, ...own].join(' ')), words };
}

/** The word of the originals that turns up most regularly where the translations have this one. */
function meaningOf(stem: string, messages: Message[], frequency: Map<string, number>): string | undefined {
  const holders = messages.filter(({ translated }) => translated.has(stem));
  const [best, second] = [...countWords(holders)]
    .map(([word, together]) => ({ word, agreement: (2 * together) / (holders.length + (frequency.get(word) ?? 0)) }))
    .sort((a, b) => b.agreement - a.agreement);
  if (!best || best.agreement < LEAST_AGREEMENT || stemOf(best.word) === stem) return undefined;
  // One word there may be two here: an "Einkaufsliste" is a shopping list.
  return second && second.agreement >= best.agreement * NEARLY_AS_GOOD ? `${best.word} ${second.word}` : best.word;
}

function countWords(messages: Message[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { original } of messages) for (const word of original) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** `"key": "text"` and `key = text` on one line, or gettext's and XLIFF's original just above its translation. */
function messagesIn(catalog: string): Message[] {
  const lines = catalog.split('\n');
  const message = (key = '', text = ''): Message[] => {
    const original = new Set(wordsOf(key).filter((word) => !isStopWord(word) && !/^\d/.test(word)));
    return original.size && text ? [{ original, translated: new Set(stemsOf(text)) }] : [];
  };
  return lines.flatMap((line, at) => {
    const translated = /^\s*(?:msgstr\S* "|<target[^>]*>)([^<]*)/.exec(line)?.[1];
    if (translated !== undefined) {
      const before = lines.slice(Math.max(0, at - LOOK_BACK_LINES), at).join('\n');
      return message(/(?:msgid "|<source>)([^"<]+)/.exec(before)?.[1], translated);
    }
    const [, quoted, bare, text] = /^\s*(?:"((?:[^"\\]|\\.)+)"|'?([\w.-]+)'?)\s*[:=](.*)/.exec(line) ?? [];
    return message(quoted ?? bare, text);
  });
}
