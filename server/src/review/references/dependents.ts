import type { CodeFile } from '../../graph/code-file';
import { semanticsOf } from '../../languages/file-kinds';
import type { Binding } from '../../model/code-facts';
import { type FileKey, keyOf } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { escapePattern, wholeWord } from '../../text/patterns';
import { termsOf } from '../../text/words';
import type { Change } from '../change';
import { hasAutoImports, type LostMember, lostMembers } from './lost-members';
import { vanishedNames } from './vanished-names';

/** Beyond the files that link to the change, a name is looked for only if at most this many spell it. */
const MAX_SPELLING_FILES = 60;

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
    const word = wholeWord(name);
    const spelled = keys.filter((key) => semanticsOf(key) && word.test(after.read(key) ?? ''));
    for (const key of spelled) if (mayMention(change, key, name)) addToList(namesByFile, key, name);
  }
  const lost: LostMember[] = [];
  for (const [key, names] of namesByFile) lost.push(...(await lostMembers(change, key, new Set(names))));
  return lost;
}

/** It spares parsing again the many files that have the word only in a comment, a text or a name of their own. */
function mayMention(change: Change, key: FileKey, name: string): boolean {
  const { before, after, written } = change;
  const file = after.codebase.file(key);
  if (!file) return false;
  // Star imports, automatic imports and a page's other scripts bring names that a file does not declare.
  const hasOutsideNames =
    file.semantics.hasStarImports || file.code.imports.length === 0 || hasAutoImports(after.index);
  const declares = (it: CodeFile | undefined): boolean =>
    it?.code.bindings.some((binding) => binding.scope === 0 && binding.name === name) ?? false;
  const wasItsOwn = written.includes(key) && declares(before.codebase.file(change.fileBefore(key)));
  if (!declares(file) && (hasOutsideNames || wasItsOwn)) return true;
  const isTakenApart = ({ value }: Binding): boolean =>
    file.lastNameOf(typeof value === 'object' ? value : null) === name;
  const asMember = new RegExp(String.raw`(\.\s*|\[['"\`])${escapePattern(name)}(?![\w$])`);
  return asMember.test(after.read(key) ?? '') || file.code.bindings.some(isTakenApart);
}
