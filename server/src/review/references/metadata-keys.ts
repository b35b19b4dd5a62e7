import { isScript } from '../../languages/file-kinds';
import { keyOf } from '../../model/ids';
import type { Change } from '../change';
import type { LostUse } from './lost-imports';

const SETS = String.raw`\b(?:SetMetadata|defineMetadata)(?:<.*?>)?\(\s*`;
const READS = String.raw`(?:[rR]eflector\.get\w*|\bget(?:Own)?Metadata)(?:<.*?>)?\(\s*`;

/** A decorator and a guard meet at a key, in quotes or as a constant. With one side renamed, the guard finds nothing, and mostly lets all in. */
export function unpairedMetadataKeys(change: Change): LostUse[] {
  return [
    ...leftAlone(change, SETS, READS, 'is still read, but no decorator sets it any more'),
    ...leftAlone(change, READS, SETS, 'is still set, but nothing reads it any more'),
  ];
}

function leftAlone({ before, after, comparison }: Change, lostSide: string, keptSide: string, fate: string): LostUse[] {
  const keysIn = (text = ''): string[] =>
    Array.from(text.matchAll(new RegExp(String.raw`${lostSide}['"]?([\w:-]+)['"]?,`, 'g')), ([, key = '']) => key);
  const scripts = comparison.files.filter((file) => isScript(file.path) && !before.isTest(file));
  return [...new Set(scripts.flatMap((file) => keysIn(before.read(keyOf(file)))))].flatMap((name) => {
    const [quoted, given] = [`['"]${name}['"]`, `['"]?${name}['"]?,`];
    const kept = after.sourceLinesWith(name, new RegExp(keptSide + given));
    // It may have become a constant.
    const isPaired =
      after.sourceLinesWith(name, new RegExp(String.raw`(${lostSide}|^\s*)${given}|=\s*${quoted}`)).length > 0;
    return (isPaired ? [] : kept).map((at) => ({
      subject: name,
      problem: `The metadata ${name} ${fate}.`,
      remedy: 'Use one key on both sides.',
      at,
      doubt: 'a library may be the other side',
    }));
  });
}
