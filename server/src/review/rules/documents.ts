import { posix } from 'node:path';
import { RouteMatcher } from '../../graph/route-matching';
import { documentsToCheck } from '../../knowledge/documents/instruction-files';
import { type Reference, referencesIn } from '../../knowledge/documents/references';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, fileKey, keyOf, type Location, locationOf, splitFileKey } from '../../model/ids';
import { addToList, remembered } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import { entriesByUrl, type Table, UNKNOWN_PART } from '../../model/surface';
import { parseJsonObject } from '../../platform/state-format';
import { wholeWord } from '../../text/patterns';
import { searchNameOf } from '../../text/search-fields';
import { wordsOf } from '../../text/words';
import { type Change, placesOf, type Rule } from '../change';
import type { Inspector } from '../inspector';

/** `dead-reference` for instruction files, and `left-behind` for the other documents that name what is gone. */
export const documentRules: Rule = (change) => {
  const { project, after, written } = change;
  const checked = new Set(documentsToCheck(project, after.index, []).map(keyOf));
  const words = goneWords(change);
  const spelling = new Set(
    words
      .flatMap((word) => after.filesWith(word))
      .filter(({ language }) => language === 'markdown')
      .map(keyOf),
  );
  return [...new Set([...(words.length > 0 ? checked : []), ...spelling])].flatMap((key) => {
    const isHistory = /change(log|s)|history|release|news|\badrs?\b|decisions|blog/i.test(key);
    if (!checked.has(key) && (isHistory || written.includes(key))) return [];
    const dead = referencesIn(after.read(key) ?? '').flatMap((reference) => {
      const fate = fateOf(change, key, reference);
      return fate ? { reference, fate, at: locationOf(key, reference.line) } : [];
    });
    if (checked.has(key)) return dead.map(deadReference);
    const [first] = dead;
    if (!first) return [];
    const message = `${first.at.path} describes ${first.reference.text}, which ${first.fate}, and did not change.`;
    const affected = placesOf(dead.map(({ at }) => at));
    return {
      rule: 'left-behind',
      severity: 'note',
      subject: first.at.path,
      ...first.at,
      message,
      remedy: 'Update the document.',
      affected,
    };
  });
};

function deadReference({ reference, fate, at }: { reference: Reference; fate: string; at: Location }): ReviewFinding {
  const message = `${at.path} names ${reference.text}, which ${fate}.`;
  return {
    rule: 'dead-reference',
    severity: 'warning',
    subject: reference.text,
    ...at,
    message,
    remedy: 'Update the document.',
    affected: [],
  };
}

/** What a document must spell to be concerned. */
function goneWords({ comparison: { files, symbols, nodes } }: Change): string[] {
  const lastWord = (name: string): string => name.split(/[/ ]/).findLast((it) => !it.includes('{')) ?? name;
  return [
    ...files.flatMap(({ change, path }) =>
      change === 'removed' || path.endsWith('package.json') ? searchNameOf(path) : [],
    ),
    ...symbols.flatMap(({ change, before }) =>
      before && (change === 'removed' || change === 'renamed') ? before.name : [],
    ),
    ...nodes.flatMap(({ change, before, parts }) =>
      before && (change !== 'changed' || parts.length > 0) ? lastWord(before.name) : [],
    ),
  ];
}

/** What the change has done to the thing that a reference names, if it has taken it away. */
function fateOf(change: Change, document: FileKey, reference: Reference): string | undefined {
  if (reference.kind === 'name' && !mayHaveLostName(change, reference.text)) return undefined;
  const exists = (state: Inspector): boolean => EXISTS[reference.kind]?.(state, reference, document) ?? true;
  if (!exists(change.before) || exists(change.after)) return undefined;
  const { text } = reference;
  const movedFile = pathsMeant(text, document)
    .map((key) => change.fileNow(key))
    .find((key) => change.after.index.file(key));
  const renamed = change.comparison.symbols.find(({ before, after }) => after && before?.name === text)?.after;
  const successor = movedFile ? splitFileKey(movedFile).path : renamed?.name;
  return successor ? `is now ${successor}` : 'is gone';
}

/** A name can only go with a file that spelled it, or with a table that is gone or changed. */
function mayHaveLostName({ before, comparison }: Change, text: string): boolean {
  const name = text.slice(text.lastIndexOf('.') + 1);
  if (comparison.nodes.some(({ kind }) => kind === 'table')) return true;
  const replaced = wordsOfReplacedFiles(before);
  return (name.match(WORD) ?? []).every((word) => replaced.has(word));
}

const WORD = /[\p{L}\p{N}_$]+/gu;
const wordsByState = new WeakMap<Inspector, Set<string>>();

function wordsOfReplacedFiles(state: Inspector): Set<string> {
  const wordsIn = (key: FileKey): string[] => state.read(key)?.match(WORD) ?? [];
  return remembered(wordsByState, state, () => new Set([...state.index.contents.keys()].flatMap(wordsIn)));
}

function pathsMeant(written: string, document: FileKey): FileKey[] {
  const { repo, path } = splitFileKey(document);
  return ['.', posix.dirname(path)].map((folder) => fileKey(repo, posix.join(folder, written).replace(/\/$/, '')));
}

interface Paths {
  byName: Map<string, FileKey[]>;
  folders: Set<FileKey>;
}

const pathsByState = new WeakMap<Inspector, Paths>();

function pathsOf(state: Inspector): Paths {
  const known = pathsByState.get(state);
  if (known) return known;
  const paths: Paths = { byName: new Map(), folders: new Set() };
  for (const file of [...state.index.files(), ...state.index.skipped()]) {
    const key = keyOf(file);
    addToList(paths.byName, posix.basename(file.path), key);
    for (let end = key.lastIndexOf('/'); end > 0; end = key.lastIndexOf('/', end - 1))
      paths.folders.add(key.slice(0, end));
  }
  pathsByState.set(state, paths);
  return paths;
}

const EXISTS: Partial<
  Record<Reference['kind'], (state: Inspector, reference: Reference, document: FileKey) => boolean>
> = {
  path(state, { text }, document) {
    const { byName, folders } = pathsOf(state);
    const namesakes = byName.get(posix.basename(text)) ?? [];
    const isMeant = (key: FileKey): boolean => folders.has(key) || namesakes.includes(key);
    return namesakes.some((key) => key.endsWith(`/${text}`)) || pathsMeant(text, document).some(isMeant);
  },
  name(state, { text, hint }) {
    const { index } = state;
    const name = text.slice(text.lastIndexOf('.') + 1);
    const isTable = (table: Table): boolean =>
      table.name === text || table.columns.some((it) => `${table.name}.${it.name}` === text);
    const isNamed = ({ qualifiedName }: SymbolNode): boolean => `.${qualifiedName}`.endsWith(`.${text}`);
    if (index.surface().nodes.table.some(isTable)) return true;
    // What a library now provides under that name is still spelled in the code.
    const isSpelled = (): boolean =>
      state
        .filesWith(name)
        .some(({ key, role }) => role === 'source' && state.linesMatching(key, wholeWord(name)).length > 0);
    return (
      hint !== undefined &&
      (index.symbolsNamed(name).some(isNamed) || (name === text && wordsOf(name).length > 1 && isSpelled()))
    );
  },
  route: ({ index }, { text, method }) =>
    new RouteMatcher(entriesByUrl(index.surface())).match(
      method,
      text.replace(/:\w+|<[^>]*>|\[\w+\]/g, UNKNOWN_PART),
    ) !== undefined,
  script: (state, { text }) =>
    state.index.packages().some((manifest) => {
      const scripts = parseJsonObject(state.read(keyOf(manifest)))?.scripts;
      return typeof scripts === 'object' && scripts !== null && text in scripts;
    }),
};
