import type { EvidenceCheck, FileEvidence, SymbolEvidence } from '../../model/evidence';
import type { SymbolFact } from '../../model/facts';
import type { SymbolNode } from '../../model/graph';
import { fileKey, keyOf, type NodeId, splitSymbolId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { findFile, unnumbered } from '../../changes/identity';
import { ambiguous, changed, fresh, missing, placeOfTarget, syntaxErrorIn } from './verdict';

const MAX_CALLEES = 30;

/** The fingerprints of what a symbol, or anything inside it, calls outside itself. */
export function calleesOf(index: ProjectIndex, { id, repo, path }: SymbolNode): Record<NodeId, string> | undefined {
  const isInside = (other: NodeId): boolean => other === id || other.startsWith(`${id}.`);
  const called = index
    .edgesIn(fileKey(repo, path))
    .filter(({ kind, from, to }) => kind === 'calls' && isInside(from) && !isInside(to));
  const symbols = [...new Set(called.map(({ to }) => to))]
    .flatMap((it) => index.symbol(it) ?? [])
    .slice(0, MAX_CALLEES);
  return symbols.length ? Object.fromEntries(symbols.map((it) => [it.id, it.fingerprint])) : undefined;
}

export function calleeHint(index: ProjectIndex, callees: Record<NodeId, string> = {}): string | undefined {
  const names = Object.entries(callees).flatMap(([id, fingerprint]) => {
    const { key = '', qualifiedName = id } = splitSymbolId(id) ?? {};
    const now = index.symbol(id);
    return now && now.fingerprint !== fingerprint && !syntaxErrorIn(index, [key]) ? qualifiedName : [];
  });
  return names.length ? `It calls ${names.join(', ')}, which changed.` : undefined;
}

/** Whether a function or method is now called differently. Layout and quotes play no part. */
export function hasNewSignature({ kind, signature }: SymbolFact, before: { signature: string }): boolean {
  const words = (text: string): string => text.replace(/[\s'",;]/g, '');
  return (kind === 'function' || kind === 'method') && words(signature) !== words(before.signature);
}

export function checkSymbol(
  index: ProjectIndex,
  evidence: SymbolEvidence,
  found: readonly SymbolNode[],
): EvidenceCheck {
  const [symbol, ...others] = found;
  if (!symbol) return missing(index, evidence);
  if (others.length > 0) return ambiguous(index, evidence, found);
  const moved =
    keyOf(symbol) !== keyOf(evidence) || unnumbered(symbol.qualifiedName) !== unnumbered(evidence.symbol.qualifiedName);
  const place = placeOfTarget(index, { kind: 'symbol', symbol });
  if (moved ? symbol.shape === evidence.symbol.shape : symbol.fingerprint === evidence.fingerprint) {
    const hints = [moved && `It was ${evidence.target}.`, calleeHint(index, evidence.callees)];
    return fresh(evidence, place, hints.filter(Boolean).join(' ') || undefined);
  }
  const reason =
    evidence.signature !== '' && hasNewSignature(symbol, evidence)
      ? `${place.target} changed from "${evidence.signature}" to "${symbol.signature}"`
      : `The code of ${place.target} changed`;
  return { ...changed(evidence, place, reason), hint: moved ? `It was ${evidence.target}.` : undefined };
}

export function checkFile(index: ProjectIndex, evidence: FileEvidence): EvidenceCheck {
  const found = findFile(index, fileKey(evidence.repo, evidence.path), evidence.file);
  if (!found) return missing(index, evidence);
  const { file, intact } = found;
  const place = placeOfTarget(index, { kind: 'file', file });
  const outline = index.outline(file.key);
  return intact || [outline?.fingerprint, outline?.textFingerprint].includes(evidence.fingerprint)
    ? fresh(evidence, place, intact ? `It was ${evidence.target}.` : undefined)
    : changed(evidence, place, `${file.path} changed`);
}
