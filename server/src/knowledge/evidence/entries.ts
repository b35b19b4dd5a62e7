import { flowOf } from '../../model/edge-kinds';
import { isTestPath } from '../../languages/file-kinds';
import type { EntryEvidence, EvidenceCheck } from '../../model/evidence';
import { keyOf } from '../../model/ids';
import { NODE_KINDS } from '../../model/node-kinds';
import { entriesOf, type Entry } from '../../model/surface';
import { compareText } from '../../text/order';
import type { Checkout } from '../checkout';
import { textOf } from './source';
import { versioned } from './surface';
import { changed, fresh, missing, placeOfTarget } from './verdict';

/** A variable is the lines that read it, which hold its default. */
function readingLines(checkout: Checkout, { id }: Entry): string[] {
  const reads = checkout.index.surface().edges.filter(({ to, path }) => to === id && !isTestPath(path));
  const lines = reads.map((edge) => {
    const file = checkout.index.file(keyOf(edge));
    return (
      (file &&
        textOf(checkout, file)
          .split('\n')
          [edge.line - 1]?.replace(/[\s'",;]/g, '')) ??
      ''
    );
  });
  return [...new Set(lines)].sort();
}

/** An entry is its handlers, wherever these stand. */
export function entryFingerprint(checkout: Checkout, entry: Entry): string {
  const { index } = checkout;
  if (NODE_KINDS[entry.kind].role === 'setting') return versioned(readingLines(checkout, entry));
  const handlers = index
    .surface()
    .edges.flatMap((edge) => (edge.from === entry.id && flowOf(edge) !== 'precedes' ? edge.to : []));
  const shapes = (handlers.length > 0 ? handlers : [entry.handler ?? '']).map((id) => index.symbol(id)?.shape);
  return versioned(shapes.sort((a = '', b = '') => compareText(a, b)));
}

export function checkEntry(checkout: Checkout, evidence: EntryEvidence): EvidenceCheck {
  const { index } = checkout;
  const named = entriesOf(index.surface(), [evidence.entry]).filter(({ name }) => name === evidence.name);
  const entry = named.find(({ repo }) => repo === evidence.repo);
  if (!entry) return missing(index, evidence);
  const place = placeOfTarget(index, { kind: 'entry', entry });
  const lost = evidence.guards.filter((guard) => !entry.guards.includes(guard));
  if (lost.length > 0) return changed(evidence, place, `${place.target} lost its guard ${lost.join(', ')}`);
  if (entryFingerprint(checkout, entry) === evidence.fingerprint) return fresh(evidence, place);
  return changed(
    evidence,
    place,
    `What ${NODE_KINDS[entry.kind].role === 'setting' ? 'reads' : 'handles'} ${place.target} changed`,
  );
}
