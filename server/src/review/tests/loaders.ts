import type { IndexedText } from '../../changes/indexed-text';
import { isScript } from '../../languages/file-kinds';
import type { IndexedFile } from '../../model/graph';
import { type FileKey, MODULE_SYMBOL, type NodeId, splitFileKey, splitSymbolId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { escapePattern } from '../../text/patterns';
import { searchNameOf } from '../../text/search-fields';
import { testsSpelling } from './conventions';
import { RANK, type TestPick } from './picks';

/** Files that import one, and are linked to nothing in it: they pick its members by names that only run time knows. */
export function loadingWhole(index: ProjectIndex, key: FileKey): TestPick[] {
  const reason = `It imports ${splitFileKey(key).path}, and may use any of it.`;
  return index
    .filesUsing(key)
    .filter(
      (user) => index.file(user)?.role === 'test' && !index.edgesIn(user).some(({ to }) => to.startsWith(`${key}#`)),
    )
    .map((user) => ({ key: user, rank: RANK.named, reason }));
}

/**
 * Tests that import a script whose top-level code is reached, as where it sets up an application. In Python that is mostly
 * a registry which nearly every test imports.
 */
export function runningTopLevel(index: ProjectIndex, reached: readonly NodeId[]): TestPick[] {
  return withReachedTopLevel(reached)
    .filter(isScript)
    .flatMap((key) => {
      const reason = `It imports ${splitFileKey(key).path}, whose top-level code reaches the change.`;
      return index.filesUsing(key).map((user) => ({ key: user, rank: RANK.beside, reason }));
    });
}

function withReachedTopLevel(reached: readonly NodeId[]): FileKey[] {
  return reached.flatMap((id) => {
    const { key, qualifiedName } = splitSymbolId(id) ?? {};
    return key !== undefined && qualifiedName === MODULE_SYMBOL ? key : [];
  });
}

/** Tests that name, by the end of its path, a script whose top-level code is reached. */
export function runningAsProgram(
  text: IndexedText,
  tests: readonly IndexedFile[],
  reached: readonly NodeId[],
): TestPick[] {
  const scripts = withReachedTopLevel(reached).filter((key) => text.index.filesUsing(key).length === 0);
  return scripts.flatMap((script) => {
    const { path } = splitFileKey(script);
    const ending = new RegExp(`['"\`/ ]${escapePattern(path.split('/').slice(-2).join('/'))}['"\` ]`);
    const naming =
      text.index.file(script)?.role === 'source' ? testsSpelling(text, tests, searchNameOf(path), ending) : [];
    return naming.map((key) => ({ key, rank: RANK.named, reason: `It may run ${path}.` }));
  });
}
