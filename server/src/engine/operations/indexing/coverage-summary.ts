import { join } from 'node:path';
import { writeFileAtomic } from '../../../platform/atomic-file';
import { readTextIfPresent } from '../../../platform/files';
import { parseJsonObject } from '../../../platform/state-format';
import { VERSION } from '../../../platform/version';
import type { IndexReader } from '../../../store/index-reader';
import type { Session } from '../../session';

/** One sentence on what the index does not see. It is kept, as it would be a tenth of a refresh that changes nothing. */
export async function coverageSummary(session: Session, index: IndexReader): Promise<string | undefined> {
  const path = join((await session.state()).stateDir, 'metadata/coverage.json');
  const madeFrom = JSON.stringify([VERSION, index.documents.meta?.revisions, index.skipped().length]);
  const kept = parseJsonObject(readTextIfPresent(path));
  if (kept?.madeFrom === madeFrom) return kept.summary as string | undefined;
  const summary = (await import('../../../coverage/summary')).coverageOf(session.project, index);
  writeFileAtomic(path, `${JSON.stringify({ madeFrom, summary })}\n`);
  return summary;
}
