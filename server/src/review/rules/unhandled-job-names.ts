import { keyOf } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import type { Entry } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';

const NAME = String.raw`([A-Z][\w.]*|'[^']+'|"[^"]+")`;
const BY_DECORATOR = new RegExp(String.raw`@Process\((?:\{[^}]*\bname: )?${NAME}`, 'g');
const BY_BRANCH = new RegExp(String.raw`(?:\bjob\.name ===? |\bcase )${NAME}`, 'g');

/** A queue is one entry, whose worker may tell its jobs apart by their names. */
export const unhandledJobNames: Rule = (change) =>
  change.keptEntries.flatMap(([was, queue]): ReviewFinding[] => {
    const { before, after } = change;
    if (queue.kind !== 'job' || !change.written.includes(keyOf(queue))) return [];
    const kept = namesHandled(after, queue);
    return namesHandled(before, was).flatMap((name) => {
      const sent = new RegExp(String.raw`(\badd\w*\(|\bname: |^\s*)${escapePattern(name)}\s*[,)}]`);
      const word = /[\w-]+(?=\W*$)/.exec(name)?.[0] ?? name;
      const lines = kept.includes(name) ? [] : after.sourceLinesWith(word, sent);
      const affected = placesOf(lines.filter((at) => keyOf(at) !== keyOf(queue)));
      const [first] = affected;
      if (!first) return [];
      const message = `${spellingOf(queue)} no longer tells ${name} apart, which is still sent.`;
      const remedy = 'Give it a handler under that name, or stop sending it.';
      const doubted = verdict(message, 'its worker may handle it in another way');
      return { rule: 'orphan-job', subject: spellingOf(queue), ...first, ...doubted, remedy, affected };
    });
  });

function namesHandled(state: Inspector, queue: Entry): string[] {
  const text = state.read(keyOf(queue)) ?? '';
  const patterns = /\bjob\.name\b/.test(text) ? [BY_DECORATOR, BY_BRANCH] : [BY_DECORATOR];
  return patterns.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, name = '']) => name));
}
