import type { IndexedText } from '../../changes/indexed-text';
import type { IndexedFile } from '../../model/graph';
import { type FileKey, splitFileKey } from '../../model/ids';
import { RANK, type TestPick } from './picks';

const ADMIN = /(?:^|\/)(\w+)\/admin(?:\/\w+)?\.py$/;

/** The admin's routes are a library's, and are named for the application. */
export function openingAdmin(text: IndexedText, tests: readonly IndexedFile[], key: FileKey): TestPick[] {
  const application = ADMIN.exec(splitFileKey(key).path)?.[1];
  if (application === undefined) return [];
  const address = new RegExp(`admin(/${application}/|:${application}_)`);
  return text
    .filesWith('admin')
    .filter((it) => tests.includes(it) && text.linesMatching(it.key, address).length > 0)
    .map((it) => ({ key: it.key, rank: RANK.named, reason: `It opens the admin of ${application}.` }));
}
