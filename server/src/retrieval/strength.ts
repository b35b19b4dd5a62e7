import { isStopWord } from '../text/words';
import type { ContextNote } from './answer/answer';
import type { RankedFile } from './fuse';
import type { Task } from './ranking/task';

/** The best file's score from which a match is strong: whatever the words, and where the project knows most of them. */
const STRONG_SCORE = { always: 1.25, knownWords: 0.7, oneSubject: 1 };
const LEAST_KNOWN_SHARE = 0.7;
const STRONG_NOTE = 0.7;

/** Whether an answer is worth giving unasked. */
export function isStrongMatch(task: Task, ranked: readonly RankedFile[], notes: readonly ContextNote[]): boolean {
  // "continue" may be a function's name too, but is code only when it is written as code.
  const isNamed = ranked.some(({ exact }) => exact);
  if (isNamed && (task.subjects > 0 || /[`(./_]\S|[a-z][A-Z]/.test(task.text))) return true;
  if (task.isChore) return false;

  const best = ranked[0]?.score ?? 0;
  if (task.subjects === 1) return best >= STRONG_SCORE.oneSubject && /\s/.test(task.text.trim());
  if (best >= STRONG_SCORE.always || notes.some(({ confidence }) => confidence >= STRONG_NOTE)) return true;
  // A question about the world has some of its words in any large project, but none that the code is named by.
  const known = task.terms.filter(({ postings }) => postings.length > 0).length;
  const isInNames = ranked.slice(0, 3).some(({ reasons }) => reasons.some((it) => !it.startsWith('text has')));
  return best >= STRONG_SCORE.knownWords && known >= LEAST_KNOWN_SHARE * task.terms.length && isInNames;
}

/** A task that names code may still ask for more than that code. */
export function hasPlainWords({ text }: Task): boolean {
  return (
    text.split(/\s+/).filter((word) => /^\p{L}\p{Ll}{2,}$/u.test(word) && !isStopWord(word.toLowerCase())).length > 1
  );
}
