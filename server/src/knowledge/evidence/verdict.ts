import { placeOf, type Target, targetText } from '../../graph/questions/target';
import type { Evidence, EvidenceCheck } from '../../model/evidence';
import type { SymbolNode } from '../../model/graph';
import { fileKey, type FileKey, type Location, type NodeId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';

export interface Place extends Location {
  endLine: number;
  target: string;
  node?: NodeId;
}

export function placeOfTarget(index: ProjectIndex, target: Target): Place {
  const start = placeOf(target);
  const at = (endLine: number, node: NodeId): Place => ({
    ...start,
    endLine: Math.max(start.line, endLine),
    target: targetText(target),
    node,
  });
  switch (target.kind) {
    case 'file':
      return at(target.file.lines, target.file.key);
    case 'lines':
      return at(target.endLine, target.file.key);
    case 'symbol':
      return at(target.symbol.endLine, target.symbol.id);
    case 'entry': {
      const handler = target.entry.handler === undefined ? undefined : index.symbol(target.entry.handler);
      const isHere = handler?.path === start.path && handler.line <= start.line + 1 && handler.endLine >= start.line;
      return at(isHere ? handler.endLine : start.line, target.entry.id);
    }
    case 'table': {
      const own = target.table.columns.filter(({ repo, path }) => repo === start.repo && path === start.path);
      return at(Math.max(...own.map(({ line }) => line)), target.table.id);
    }
    case 'column':
      return at(start.line, target.table.id);
  }
}

export function fresh({ kind }: Evidence, place: Place, hint?: string): EvidenceCheck {
  return { kind, ...place, state: 'fresh', stale: false, hint };
}

export function changed({ kind }: Evidence, place: Place, reason: string): EvidenceCheck {
  return { kind, ...place, state: 'changed', stale: true, reason };
}

export function missing(index: ProjectIndex, evidence: Evidence): EvidenceCheck {
  return {
    kind: evidence.kind,
    ...lastPlace(index, evidence),
    state: 'missing',
    stale: true,
    reason: `${evidence.target} is gone`,
  };
}

/** It is not guessed which of several places is meant. */
export function ambiguous(index: ProjectIndex, evidence: Evidence, places: readonly SymbolNode[]): EvidenceCheck {
  const candidates = places.map((symbol) => targetText({ kind: 'symbol', symbol }));
  return {
    ...missing(index, evidence),
    candidates,
    reason: `${evidence.target} has become one of ${candidates.join(', ')}`,
    hint: 'Say which: confirm it with that one as its evidence.',
  };
}

/** Where it was, kept within what is left of its file. */
export function lastPlace(index: ProjectIndex, { repo, path, line, endLine, target }: Evidence): Place {
  const last = Math.max(1, index.file(fileKey(repo, path))?.lines ?? endLine);
  return { repo, path, line: Math.min(line, last), endLine: Math.min(endLine, last), target };
}

/** The first of the files that does not parse, as `path:line`. */
export function syntaxErrorIn(index: ProjectIndex, keys: Iterable<FileKey>): string | undefined {
  for (const key of keys) {
    const line = index.outline(key)?.errorLine;
    if (line !== undefined) return `${index.file(key)?.path}:${line}`;
  }
  return undefined;
}
