import type { IndexedText } from '../../changes/indexed-text';
import type { IndexedFile } from '../../model/graph';
import { type FileKey, splitFileKey } from '../../model/ids';
import { testsSpelling } from './conventions';
import { RANK, type TestPick } from './picks';

const ADMIN = /(?:^|\/)(\w+)\/admin(?:\/\w+)?\.py$/;

/** The admin's routes are a library's, and are named for the application. */
export function openingAdmin(text: IndexedText, tests: readonly IndexedFile[], key: FileKey): TestPick[] {
  const application = ADMIN.exec(splitFileKey(key).path)?.[1];
  if (application === undefined) return [];
  const address = new RegExp(`admin(/${application}/|:${application}_)`);
  const reason = `It opens the admin of ${application}.`;
  return testsSpelling(text, tests, 'admin', address).map((test) => ({ key: test, rank: RANK.named, reason }));
}
