import type { Target } from '../graph/questions/target';
import type { EvidenceCheck } from '../model/evidence';
import type { JudgedRecord } from '../model/knowledge';
import type { ProjectIndex } from '../model/project-index';
import { placeOfTarget } from './evidence/verdict';

/** The records whose evidence is the target, holds it or lies in it. */
export function recordsAbout<T extends JudgedRecord>(index: ProjectIndex, records: readonly T[], target: Target): T[] {
  const place = placeOfTarget(index, target);
  const bears = (it: EvidenceCheck): boolean =>
    (target.kind === 'table' && it.node === place.node) ||
    (it.repo === place.repo && it.path === place.path && it.line <= place.endLine && it.endLine >= place.line);
  return records.filter(({ evidence }) => evidence.some(bears));
}
