import { diffArrays } from 'diff';
import type { Spelling } from '../../changes/indexed-text';
import { semanticsOf } from '../../languages/file-kinds';
import { locationOf, splitFileKey } from '../../model/ids';
import { remembered } from '../../model/list-map';
import type { Change } from '../change';

/** A text in quotes that was replaced, on a line that is otherwise as it was. */
export interface EditedText {
  old: string;
  now: string;
  at: Spelling;
  /** The line up to the opening quote, and after the closing one. */
  lead: string;
  tail: string;
}

const QUOTED = /(['"`])([^'"`\\\s]{1,120})\1/g;
const IMPORTS = /\b(from|import|require)\s*\(?$/;
const IS_COMMENT = /^(\/\/|\/?\*|#|<!--)/;
/** In a file with more lines edited than this, none is paired with its old self. */
const MAX_EDITS = 300;

const editsByChange = new WeakMap<Change, EditedText[]>();

export function editedTexts(change: Change): EditedText[] {
  return remembered(editsByChange, change, findEditedTexts);
}

function findEditedTexts(change: Change): EditedText[] {
  const { before, after, written } = change;
  const code = written.filter((key) => after.index.file(key)?.role === 'source' && semanticsOf(splitFileKey(key).path));
  return code.flatMap((key) => {
    const [had, has] = [before.linesIn(change.fileBefore(key)), after.linesIn(key)];
    const replaced = had.length > 0 ? replacedLines(had, has) : [];
    return replaced.flatMap(([old, at]) => differences(old, { ...locationOf(key, at + 1), text: has[at] ?? '' }));
  });
}

/** Each old line with the position of the one that stands in its place, and differs only in its texts. */
function replacedLines(had: readonly string[], has: readonly string[]): [old: string, at: number][] {
  const trimmed = (lines: readonly string[]): string[] => lines.map((line) => line.trim());
  const hunks = diffArrays(trimmed(had), trimmed(has), { maxEditLength: MAX_EDITS }) ?? [];
  const pairs: [string, number][] = [];
  let [removed, at]: [string[], number] = [[], 0];
  for (const hunk of hunks) {
    if (hunk.removed) {
      removed = hunk.value;
      continue;
    }
    const isReplacement = hunk.added && hunk.value.length === removed.length;
    for (const [offset, old] of isReplacement ? removed.entries() : [])
      if (skeletonOf(old) === skeletonOf(hunk.value[offset] ?? '') && !IS_COMMENT.test(old))
        pairs.push([old, at + offset]);
    [removed, at] = [[], at + hunk.value.length];
  }
  return pairs;
}

function skeletonOf(line: string): string {
  return line.replace(QUOTED, "''");
}

function differences(earlier: string, at: Spelling): EditedText[] {
  const olds = Array.from(earlier.matchAll(QUOTED), ([, , text]) => text);
  return Array.from(at.text.matchAll(QUOTED)).flatMap(({ 0: whole, 2: now = '', index }, position) => {
    const [old = now, lead] = [olds[position], at.text.slice(0, index)];
    return old === now || IMPORTS.test(lead) ? [] : { old, now, at, lead, tail: at.text.slice(index + whole.length) };
  });
}
