import type { CodeFile } from '../../graph/code-file';
import { semanticsOf } from '../../languages/file-kinds';
import { type FileKey, keyOf } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { termsOf } from '../../text/words';
import type { Change } from '../change';
import { hasAutoImports, type LostMember, lostMembers } from './lost-members';
import { vanishedNames } from './vanished-names';

/** Beyond the files that link to the change, a name is looked for only if at most this many spell it. */
const MAX_SPELLING_FILES = 60;
const WORD = /[\w$]+/g;
const IS_WORD = /^[\w$]+$/;
const MEMBER = /\.\s*(#?[\p{ID_Continue}$]+)|\[['"`]([^'"`\n]+)/gu;

const membersByChange = new WeakMap<Change, Promise<LostMember[]>>();

/** The changed files, those that imported one, also through barrels, and those that have lost an edge. */
export function dependentFiles(change: Change): FileKey[] {
  const { before, after, comparison } = change;
  const changed = new Set(comparison.files.map(keyOf));
  const users = new Set([...changed, ...comparison.edges.removed.map(keyOf)]);
  for (const key of changed) {
    for (const user of before.index.filesUsing(key)) {
      users.add(user);
      const { reexports = [], calls = [] } = before.codebase.file(user)?.code ?? {};
      if (reexports.length > 0 || calls.length === 0) changed.add(user);
    }
  }
  return [...new Set([...users].map((key) => change.fileNow(key)))].filter((key) => after.index.file(key));
}

/** Those of models are for the rule on columns to judge. */
export function allLostMembers(change: Change): Promise<LostMember[]> {
  const found = membersByChange.get(change) ?? findLostMembers(change);
  membersByChange.set(change, found);
  return found;
}

async function findLostMembers(change: Change): Promise<LostMember[]> {
  const { after } = change;
  const dependent = new Set(dependentFiles(change));
  const namesByFile = new Map<FileKey, string[]>();
  for (const name of vanishedNames(change)) {
    const spelling = termsOf(name).length > 0 ? after.filesWith(name).map(({ key }) => key) : [...dependent];
    const keys = spelling.length > MAX_SPELLING_FILES ? spelling.filter((key) => dependent.has(key)) : spelling;
    for (const key of keys) if (semanticsOf(key)) addToList(namesByFile, key, name);
  }
  const lost: LostMember[] = [];
  for (const [key, names] of namesByFile) {
    const mentioned = mayBeMentioned(change, key, names);
    if (mentioned.length > 0) lost.push(...(await lostMembers(change, key, new Set(mentioned))));
  }
  return lost;
}

/** It spares parsing again the many files that have a word only in a comment, a text or a name of their own. */
function mayBeMentioned(change: Change, key: FileKey, names: readonly string[]): string[] {
  const { before, after, written } = change;
  const text = after.read(key) ?? '';
  const words = new Set(text.match(WORD));
  const spelled = names.filter((name) => (IS_WORD.test(name) ? words.has(name) : text.includes(name)));
  const file = spelled.length > 0 ? after.codebase.file(key) : undefined;
  if (!file) return [];
  // Star imports, automatic imports and a page's other scripts bring names that a file does not declare.
  const hasOutsideNames =
    file.semantics.hasStarImports || file.code.imports.length === 0 || hasAutoImports(after.index);
  const declared = topLevelNames(file);
  const wereItsOwn = topLevelNames(written.includes(key) ? before.codebase.file(change.fileBefore(key)) : undefined);
  const takenApart = file.code.bindings.map(({ value }) => file.lastNameOf(typeof value === 'object' ? value : null));
  const members = new Set([
    ...Array.from(text.matchAll(MEMBER), ([, dotted, quoted]) => dotted ?? quoted),
    ...takenApart,
  ]);
  return spelled.filter(
    (name) => members.has(name) || (!declared.has(name) && (hasOutsideNames || wereItsOwn.has(name))),
  );
}

function topLevelNames(file: CodeFile | undefined): Set<string> {
  return new Set(file?.code.bindings.flatMap(({ scope, name }) => (scope === 0 ? name : [])));
}
