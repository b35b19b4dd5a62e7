import type { EntryEvidence, EvidenceCheck } from '../../model/evidence';
import type { ProjectIndex } from '../../model/project-index';
import { entriesOf, type Entry } from '../../model/surface';
import { compareText } from '../../text/order';
import { versioned } from './surface';
import { changed, fresh, missing, placeOfTarget } from './verdict';

/** An entry is its handlers, wherever these stand. */
export function entryFingerprint(index: ProjectIndex, entry: Entry): string {
  const handlers = index.surface().edges.flatMap(({ from, to }) => (from === entry.id ? to : []));
  const shapes = (handlers.length > 0 ? handlers : [entry.handler ?? '']).map((id) => index.symbol(id)?.shape);
  return versioned(shapes.sort((a = '', b = '') => compareText(a, b)));
}

export function checkEntry(index: ProjectIndex, evidence: EntryEvidence): EvidenceCheck {
  const named = entriesOf(index.surface(), [evidence.entry]).filter(({ name }) => name === evidence.name);
  const entry = named.find(({ repo }) => repo === evidence.repo);
  if (!entry) return missing(index, evidence);
  const place = placeOfTarget(index, { kind: 'entry', entry });
  const lost = evidence.guards.filter((guard) => !entry.guards.includes(guard));
  if (lost.length > 0) return changed(evidence, place, `${place.target} lost its guard ${lost.join(', ')}`);
  if (entryFingerprint(index, entry) === evidence.fingerprint) return fresh(evidence, place);
  return changed(evidence, place, `What handles ${place.target} changed`);
}
