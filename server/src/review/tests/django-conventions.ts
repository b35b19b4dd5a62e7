import type { IndexedText } from '../../changes/indexed-text';
import type { IndexedFile } from '../../model/graph';
import { type FileKey, splitFileKey } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import { RANK, type TestPick } from './picks';

const COMMAND = /(?:^|\/)management\/commands\/(\w+)\.py$/;
const ADMIN = /(?:^|\/)(\w+)\/admin(?:\/\w+)?\.py$/;

/** Django finds a command by its file's name, and gives an application's admin its URLs. */
export function byDjangoConvention(text: IndexedText, tests: readonly IndexedFile[], key: FileKey): TestPick[] {
  const { path } = splitFileKey(key);
  const spelling = (word: string, pattern: string, reason: string): TestPick[] =>
    text
      .filesWith(word)
      .filter((it) => tests.includes(it) && text.linesMatching(it.key, new RegExp(pattern)).length > 0)
      .map((it) => ({ key: it.key, rank: RANK.named, reason }));
  const [command, application] = [COMMAND, ADMIN].map((pattern) => pattern.exec(path)?.[1]);
  if (command) return spelling('call_command', `['"]${escapePattern(command)}['"]`, `It runs the command ${command}.`);
  if (!application) return [];
  const name = escapePattern(application);
  return spelling('admin', `admin(/${name}/|:${name}_)`, `It opens the admin of ${application}.`);
}
