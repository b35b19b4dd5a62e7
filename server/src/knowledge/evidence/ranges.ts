import { type LocatedSyntax, locateLines } from '../../languages/located-syntax';
import { UserError } from '../../model/errors';
import type { EvidenceCheck, RangeEvidence } from '../../model/evidence';
import type { IndexedFile, SymbolNode } from '../../model/graph';
import { fileKey } from '../../model/ids';
import type { Checkout } from '../checkout';
import { findFile, markFile, markSymbol, wasMarkedAsText } from '../../changes/identity';
import { syntaxOf, textOf } from './source';
import { ambiguous, changed, fresh, missing, type Place, placeOfTarget } from './verdict';
import {
  findWindows,
  lineAfterNeighbour,
  lineBeforeNeighbour,
  type Lines,
  pinWindow,
  spanOfLines,
  type WindowMatch,
} from './windows';

type RangeMarks = Pick<RangeEvidence, 'fingerprint' | 'window' | 'fileHash' | 'file' | 'within' | 'textual'>;

export async function markRange(checkout: Checkout, file: IndexedFile, lines: Lines): Promise<RangeMarks> {
  const { index } = checkout;
  const parsed = await syntaxOf(checkout, file);
  const textual = spanOfLines(parsed, lines) ? undefined : true;
  const syntax = textual ? locateLines(textOf(checkout, file)) : parsed;
  const span = spanOfLines(syntax, lines);
  if (!span) throw new UserError('usage', `${file.path}:${lines.line} is blank.`, 'Give lines that hold something.');
  const holder = index
    .symbolsIn(file.key)
    .findLast(
      (it) => ['function', 'method', 'class'].includes(it.kind) && it.line <= lines.line && it.endLine >= lines.endLine,
    );
  return {
    ...pinWindow(syntax, span, holder),
    fileHash: file.hash,
    file: markFile(index, file.key),
    within: holder && markSymbol(index, file.key, holder),
    textual,
  };
}

/** `holders` are what the symbol around it has become. */
export async function checkRange(
  checkout: Checkout,
  evidence: RangeEvidence,
  holders: readonly SymbolNode[],
): Promise<EvidenceCheck> {
  const { index } = checkout;
  const key = fileKey(evidence.repo, evidence.path);
  if (holders.length > 1) return ambiguous(index, evidence, holders);
  const [holder] = holders;
  const file = holder ? index.file(fileKey(holder.repo, holder.path)) : findFile(index, key, evidence.file)?.file;
  if (!file) return missing(index, evidence);
  const at = ({ line, endLine }: Lines): Place => placeOfTarget(index, { kind: 'lines', file, line, endLine });
  if (file.hash === evidence.fileHash) return fresh(evidence, at(evidence));

  const syntax = await syntaxAsPinned(checkout, file, evidence);
  const matches = findWindows(syntax, evidence.fingerprint, evidence.window, holder);
  const distance = ({ line }: Lines): number => Math.abs(line - evidence.line);
  const neighbours = ({ before, after }: WindowMatch): number => Number(before) + Number(after);
  const [best] = matches.sort((a, b) => neighbours(b) - neighbours(a) || distance(a) - distance(b));
  // Where a copy is gone, or the symbol around it, only the neighbours tell whether what is left is ours.
  const isInDoubt = matches.length < evidence.window.copies || (evidence.within && !holder);
  if (best && (!isInDoubt || neighbours(best) > 0)) return fresh(evidence, at(best));

  const place = at(
    linesOfEdited(textOf(checkout, file), syntax, evidence, holder ?? { line: 1, endLine: Math.max(1, file.lines) }),
  );
  return changed(evidence, place, `The code at ${place.target} changed`);
}

/** Each end is found by its own old line, or else by what stood beside it, so that the range grows and shrinks with its code. */
function linesOfEdited(text: string, syntax: LocatedSyntax, evidence: RangeEvidence, scope: Lines): Lines {
  const lines = text.split('\n').map((it) => it.trim());
  const old = evidence.text?.split('\n').map((it) => it.trim()) ?? [];
  const onlyLineWith = (content: string | undefined, from: number): number | undefined => {
    const inside = lines.slice(from - 1, scope.endLine);
    const at = content && /\w/.test(content) ? inside.indexOf(content) : -1;
    return at >= 0 && inside.lastIndexOf(content ?? '') === at ? from + at : undefined;
  };
  const line =
    onlyLineWith(old[0], scope.line) ??
    lineAfterNeighbour(syntax, evidence.window) ??
    Math.min(scope.endLine, Math.max(scope.line, evidence.line));
  const endLine =
    onlyLineWith(old.at(-1), line) ??
    lineBeforeNeighbour(syntax, evidence.window, line) ??
    line + evidence.endLine - evidence.line;
  return { line, endLine: Math.max(line, Math.min(scope.endLine, endLine)) };
}

async function syntaxAsPinned(checkout: Checkout, file: IndexedFile, evidence: RangeEvidence): Promise<LocatedSyntax> {
  if (evidence.textual) return locateLines(textOf(checkout, file));
  return wasMarkedAsText(evidence.file) ? locateLines(textOf(checkout, file), file.path) : syntaxOf(checkout, file);
}
