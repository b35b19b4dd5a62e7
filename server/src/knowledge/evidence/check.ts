import { FINGERPRINT_VERSION } from '../../languages/fingerprint';
import type { Evidence, EvidenceCheck } from '../../model/evidence';
import { fileKey, type FileKey, splitSymbolId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { hashOf } from '../../text/hash';
import type { Checkout } from '../checkout';
import { checkEntry } from './entries';
import { wasMarkedAsText } from '../../changes/identity';
import { checkRange } from './ranges';
import { checkRoute, checkTable, findTable, handlerOf } from './surface';
import { checkFile, checkSymbol } from './symbols';
import { syntaxErrorIn } from './verdict';

const MAX_IMPORTERS = 300;

/** Judges a piece of evidence. While a syntax error hides the answer, the `previous` verdict stands. */
export async function checkEvidence(
  checkout: Checkout,
  evidence: Evidence,
  previous?: EvidenceCheck,
): Promise<EvidenceCheck> {
  const check = await compare(checkout, evidence);
  if (check.state === 'changed' && Number.parseInt(evidence.fingerprint, 10) > FINGERPRINT_VERSION) {
    return {
      ...check,
      state: 'unknown',
      stale: false,
      reason: undefined,
      hint: 'Not checked: a newer AI Context Engine recorded it.',
    };
  }
  const ignoresSyntax = evidence.unparsed ?? ('file' in evidence && wasMarkedAsText(evidence.file));
  if (!check.stale || ignoresSyntax) return check;
  const error = syntaxErrorIn(checkout.index, filesBehind(checkout.index, evidence, check, previous));
  if (!error) return check;
  const hint = `Not checked while ${error} has a syntax error.`;
  return { ...check, state: 'unknown', stale: previous?.stale ?? false, reason: previous?.reason, hint };
}

function compare(checkout: Checkout, evidence: Evidence): EvidenceCheck | Promise<EvidenceCheck> {
  switch (evidence.kind) {
    case 'symbol':
      return checkSymbol(checkout.index, evidence);
    case 'file':
      return checkFile(checkout.index, evidence);
    case 'range':
      return checkRange(checkout, evidence);
    case 'route':
      return checkRoute(checkout.index, evidence);
    case 'entry':
      return checkEntry(checkout.index, evidence);
    default:
      return checkTable(checkout, evidence);
  }
}

/** The files whose syntax error could explain a difference. A route also vanishes with any file that mounts it. */
function filesBehind(
  index: ProjectIndex,
  evidence: Evidence,
  check: EvidenceCheck,
  previous: EvidenceCheck | undefined,
): Set<FileKey> {
  const keys = new Set([evidence, check, previous ?? check].map(({ repo, path }) => fileKey(repo, path)));
  if (evidence.kind !== 'route') return keys;
  const route = index.surface().nodes.route.find(({ id }) => id === check.node);
  const handler = route && handlerOf(index, route);
  if (handler) return keys.add(fileKey(handler.repo, handler.path));
  const own = fileKey(evidence.repo, evidence.path);
  for (const { kind, to } of index.edgesIn(own)) if (route && kind === 'imports') keys.add(to);
  for (const key of route ? [] : keys) {
    if (keys.size > MAX_IMPORTERS) break;
    for (const { kind, from } of index.edgesTo(key))
      if (kind === 'imports' && index.file(from)?.role !== 'test') keys.add(from);
  }
  return keys;
}

/** Stays the same for as long as `check` still holds. Undefined where a change to any file could overturn it. */
export function basisOf(index: ProjectIndex, evidence: Evidence, check: EvidenceCheck): string | undefined {
  if (evidence.kind === 'route' || evidence.kind === 'entry' || check.state === 'missing' || check.state === 'unknown')
    return undefined;
  if (
    evidence.kind === 'range' &&
    evidence.within &&
    check.stale &&
    !index.symbol(`${check.node}#${evidence.within.qualifiedName}`)
  )
    return undefined;
  const table = evidence.kind === 'table' || evidence.kind === 'column' ? findTable(index, evidence) : undefined;
  const callees = evidence.kind === 'symbol' ? Object.keys(evidence.callees ?? {}) : [];
  const keys = [
    ...[evidence, check, ...(table?.columns ?? []), ...(table?.sources ?? [])].map(({ repo, path }) =>
      fileKey(repo, path),
    ),
    ...callees.map((id) => splitSymbolId(id)?.key ?? id),
  ];
  return hashOf(JSON.stringify([table, [...new Set(keys)].map((key) => index.file(key)?.hash)]));
}
