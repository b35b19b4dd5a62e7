import { basename, dirname, join } from 'node:path';
import { FINGERPRINT_VERSION } from '../../languages/fingerprint';
import type { Evidence, EvidenceCheck } from '../../model/evidence';
import type { SymbolNode } from '../../model/graph';
import { fileKey, type FileKey, type Location, splitSymbolId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { listIfPresent, pathWithin, statIfPresent } from '../../platform/files';
import { outsideCheckout } from '../../project/sparse-checkout';
import { hashOf } from '../../text/hash';
import type { Checkout } from '../checkout';
import { checkEntry } from './entries';
import { wasMarkedAsText } from '../../changes/identity';
import { followSymbol } from './follow';
import { checkRange } from './ranges';
import { checkRoute, checkTable, findTable, handlerOf } from './surface';
import { checkFile, checkSymbol } from './symbols';
import type { Trail } from './trail';
import { syntaxErrorIn } from './verdict';

const MAX_IMPORTERS = 300;

/** A piece of evidence as it was judged, and what the next judgment starts from. */
export interface Judgment {
  check: EvidenceCheck;
  trail?: Trail;
}

export async function checkEvidence(checkout: Checkout, evidence: Evidence, previous?: Judgment): Promise<Judgment> {
  const mark = evidence.kind === 'symbol' ? evidence.symbol : evidence.kind === 'range' ? evidence.within : undefined;
  const { symbols = [], trail } = mark ? await followSymbol(checkout, evidence, mark, previous?.trail) : {};
  const check = unlessHidden(checkout, evidence, await compare(checkout, evidence, symbols), previous?.check);
  return { check, trail: check.state === 'unknown' ? previous?.trail : trail };
}

/** While the index cannot see the answer, the `previous` verdict stands. */
function unlessHidden(
  checkout: Checkout,
  evidence: Evidence,
  check: EvidenceCheck,
  previous?: EvidenceCheck,
): EvidenceCheck {
  const unknown = (hint: string): EvidenceCheck => ({
    ...check,
    state: 'unknown',
    stale: previous?.stale ?? false,
    reason: previous?.reason,
    hint,
  });
  const unindexed = check.state === 'missing' ? whyNotIndexed(checkout, previous ?? evidence) : undefined;
  if (unindexed) return { ...unknown(unindexed), ...(previous && { repo: previous.repo, path: previous.path }) };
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
  return error ? unknown(`Not checked while ${error} has a syntax error.`) : check;
}

/** Undefined for a file that is indexed, or is really gone. */
function whyNotIndexed({ project, index }: Checkout, { repo, path }: Location): string | undefined {
  if (outsideCheckout(index.skipped(), repo)(path)) return `Not checked: ${path} is outside the sparse checkout.`;
  const root = project.repositories.find(({ id }) => id === repo)?.root;
  const isInside = root !== undefined && pathWithin(root, join(root, path)) !== undefined;
  if (!isInside || index.file(fileKey(repo, path)) || !statIfPresent(join(root, path))?.isFile()) return undefined;
  // A file system that ignores letter case also finds a file that was renamed by case alone.
  if (!listIfPresent(dirname(join(root, path))).includes(basename(path))) return undefined;
  const reason =
    index.skipped().find((it) => it.repo === repo && it.path === path)?.reason ?? 'it is ignored or excluded';
  return `Not checked: ${path} is there, but not indexed (${reason}).`;
}

function compare(
  checkout: Checkout,
  evidence: Evidence,
  symbols: SymbolNode[],
): EvidenceCheck | Promise<EvidenceCheck> {
  switch (evidence.kind) {
    case 'symbol':
      return checkSymbol(checkout.index, evidence, symbols);
    case 'file':
      return checkFile(checkout.index, evidence);
    case 'range':
      return checkRange(checkout, evidence, symbols);
    case 'route':
      return checkRoute(checkout.index, evidence);
    case 'entry':
      return checkEntry(checkout, evidence);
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
