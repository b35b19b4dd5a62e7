import { isTextFingerprint } from '../languages/located-syntax';
import type { FileMark, SymbolMark } from '../model/evidence';
import type { SymbolFact } from '../model/facts';
import type { IndexedFile, SymbolNode } from '../model/graph';
import { type FileKey, splitFileKey, symbolId } from '../model/ids';
import type { ProjectIndex } from '../model/project-index';
import { hashOf } from '../text/hash';

/** Past this many look-alikes, a record names only those with the very same code, to stay small. */
const MAX_EXISTING = 150;

const shortHash = (id: string): string => hashOf(id).slice(0, 6);
const listOf = (ids: string[]): string => [...new Set(ids.map(shortHash))].sort().join(' ');
const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function symbolsShaped(index: ProjectIndex, shape: string): SymbolNode[] {
  return index.filesWithShape(shape).flatMap((key) => index.symbolsIn(key).filter((it) => it.shape === shape));
}

/** Declarations of one name are only numbered, and their numbers shift. */
export function unnumbered(name: string): string {
  return name.replace(/~\d+/g, '');
}

function isNamed({ kind }: SymbolNode | SymbolMark): boolean {
  return kind !== 'handler' && kind !== 'module';
}

export function markSymbol(index: ProjectIndex, key: FileKey, symbol: SymbolNode): SymbolMark {
  const { name, qualifiedName, kind, shape } = symbol;
  const others = (all: readonly SymbolNode[]): SymbolNode[] =>
    all.filter((it) => it.id !== symbol.id && it.kind === kind);
  const alike = isNamed(symbol) ? others([...index.symbolsIn(key), ...index.symbolsNamed(name)]) : [];
  const listed = alike.length > MAX_EXISTING ? alike.filter((it) => it.shape === shape) : alike;
  const isCommon = symbol.endLine - symbol.line < 2 || symbolsShaped(index, shape).some(({ id }) => id !== symbol.id);
  return {
    name,
    qualifiedName,
    kind,
    shape,
    existing: listOf(listed.map(({ id }) => id)),
    common: isCommon || undefined,
  };
}

/** The symbol in its place or else, once it is gone from there, the one new symbol that it has become. */
export function findSymbol(
  index: ProjectIndex,
  key: FileKey,
  mark: SymbolMark,
): { symbol: SymbolNode; moved: boolean } | undefined {
  const { symbols, moved } = placesOfSymbol(index, key, mark);
  // Its file was renamed, and it was edited.
  const isHeir = (it: SymbolNode): boolean => it.qualifiedName === mark.qualifiedName && !index.file(key);
  const [symbol, ...more] = symbols.length > 0 ? symbols : newNamesakes(index, mark).filter(isHeir);
  return symbol && more.length === 0 ? { symbol, moved } : undefined;
}

/** Whether a symbol of its name, or in its file, has come since it was marked. */
export function isNewSince(mark: SymbolMark, symbol: SymbolNode): boolean {
  return isNamed(symbol) && symbol.kind === mark.kind && !mark.existing.includes(shortHash(symbol.id));
}

export function newNamesakes(index: ProjectIndex, mark: SymbolMark): SymbolNode[] {
  return isNamed(mark) ? index.symbolsNamed(mark.name).filter((it) => isNewSince(mark, it)) : [];
}

/** The symbol in its place, or else the new ones with its very code that fit best. Several fit equally. */
export function placesOfSymbol(
  index: ProjectIndex,
  key: FileKey,
  mark: SymbolMark,
): { symbols: SymbolNode[]; moved: boolean } {
  const inPlace = index.symbol(symbolId(key, mark.qualifiedName));
  if (inPlace?.shape === mark.shape) return { symbols: [inPlace], moved: false };
  const local = index.symbolsIn(key);
  const renumbered = local.find(
    (it) => it.shape === mark.shape && unnumbered(it.qualifiedName) === unnumbered(mark.qualifiedName),
  );
  const staying = renumbered ?? inPlace;
  if (staying) return { symbols: [staying], moved: false };
  if (mark.kind === 'handler') return { symbols: [], moved: true };

  const namesakes = newNamesakes(index, mark);
  const isIntact = (it: SymbolNode): boolean => it.shape === mark.shape && isNewSince(mark, it);
  const fileName = nameOf(splitFileKey(key).path);
  const searches = [
    () =>
      namesakes.filter((it) => isIntact(it) && it.qualifiedName === mark.qualifiedName && nameOf(it.path) === fileName),
    () => namesakes.filter((it) => isIntact(it) && it.qualifiedName === mark.qualifiedName),
    () => namesakes.filter((it) => isIntact(it) && mark.kind !== 'property'),
    () => local.filter((it) => isIntact(it) && (mark.kind !== 'property' || it.name === mark.name)),
    () => (mark.common ? [] : symbolsShaped(index, mark.shape).filter(isIntact)),
  ];
  for (const search of searches) {
    const symbols = search();
    if (symbols.length > 0) return { symbols, moved: true };
  }
  return { symbols: [], moved: true };
}

/** Stored marks were made when constructors' and constants' callbacks, and options other than `handler`, were no symbols. */
function countsForFile({ kind, name }: SymbolFact): boolean {
  return kind !== 'handler' || name === 'handler' || (name.includes('(') && !/^new |\(\{[\w.]+\}\)$/.test(name));
}

function shapesOf(index: ProjectIndex, key: FileKey): Omit<FileMark, 'existing'> {
  const { symbols = [], fingerprint = '' } = index.outline(key) ?? {};
  const [longest] = symbols
    .filter(({ kind, parent }) => !parent && kind !== 'module' && kind !== 'handler')
    .toSorted((a, b) => b.endLine - b.line - (a.endLine - a.line));
  if (!longest) return { shape: fingerprint, lead: fingerprint };
  return {
    shape: hashOf(
      symbols
        .filter(countsForFile)
        .map((it) => it.fingerprint)
        .join(),
    ),
    lead: longest.shape,
  };
}

export function markFile(index: ProjectIndex, key: FileKey): FileMark {
  const shapes = shapesOf(index, key);
  return { ...shapes, existing: listOf(index.filesWithShape(shapes.lead).filter((it) => it !== key)) };
}

/** The file, or the new one that it has become. `intact` says that all but its imports is as it was. */
export function findFile(
  index: ProjectIndex,
  key: FileKey,
  mark: FileMark,
): { file: IndexedFile; intact: boolean } | undefined {
  const inPlace = index.file(key);
  if (inPlace) return { file: inPlace, intact: false };
  const candidates = index
    .filesWithShape(mark.lead)
    .filter((it) => !mark.existing.includes(shortHash(it)))
    .flatMap((it) => index.file(it) ?? [])
    .map((file) => ({
      file,
      intact: [shapesOf(index, file.key).shape, index.outline(file.key)?.textFingerprint].includes(mark.shape),
    }));
  return candidates.find(({ intact }) => intact) ?? candidates[0];
}

/** Whether a file had no parser when it was marked. It is then held to its text, although it may have one now. */
export function wasMarkedAsText({ lead }: FileMark): boolean {
  return isTextFingerprint(lead);
}
