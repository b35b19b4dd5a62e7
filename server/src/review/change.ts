import { parentsOfChanged } from '../changes/changed-nodes';
import type { Comparison, FileChange } from '../changes/compare';
import { fileMoves } from '../changes/file-moves';
import type { CodeGraph } from '../graph/questions/code-graph';
import { type Affected, findImpact } from '../graph/questions/impact';
import { routeShape } from '../graph/route-matching';
import { isNeverInBrowser, languageOf } from '../languages/file-kinds';
import type { SymbolNode } from '../model/graph';
import {
  type FileKey,
  keyOf,
  lineKeyOf,
  type Location,
  locationOf,
  type NodeId,
  placeOnly,
  splitSymbolId,
  symbolId,
} from '../model/ids';
import type { Project, SkippedFile, StateLocation } from '../model/project';
import type { ReviewFinding } from '../model/review';
import { entriesOf, type Entry } from '../model/surface';
import { compareLocations } from '../text/order';
import type { Inspector } from './inspector';

/** One way in which a change can break something. */
export type Rule = (change: Change) => ReviewFinding[] | Promise<ReviewFinding[]>;

/** How far above a changed symbol a handler is looked for. */
const HANDLER_DEPTH = 5;
/** It bears on every view of Django REST framework, although none names it. */
const REST_SETTINGS = 'REST_FRAMEWORK';

/** A change under review: both states, and how they differ. */
export class Change {
  /** With the images and other binary files that are gone, which the index does not compare. */
  readonly files: FileChange[];
  /** The files that were edited or added, as they are now. */
  readonly written: readonly FileKey[];
  private readonly moves: Map<FileKey, FileKey>;
  private readonly origins: Map<FileKey, FileKey>;
  private readonly symbolMoves: Map<NodeId, NodeId>;
  private kept: [before: Entry, after: Entry][] | undefined;
  private reached: Set<NodeId> | undefined;

  constructor(
    readonly before: Inspector,
    readonly after: Inspector,
    readonly comparison: Comparison,
    readonly setting: ChangeSetting,
  ) {
    const binaries = ({ index }: Inspector): SkippedFile[] =>
      index.skipped().filter(({ path }) => languageOf(path) === 'binary');
    const kept = new Set(binaries(after).map(keyOf));
    const gone = binaries(before).filter((file) => !kept.has(keyOf(file)));
    this.files = [
      ...comparison.files,
      ...gone.map(({ repo, path }): FileChange => ({ change: 'removed', repo, path })),
    ];
    this.written = comparison.files.filter(({ change }) => change !== 'removed').map(keyOf);
    this.moves = fileMoves(comparison);
    this.origins = new Map(Array.from(this.moves, ([old, now]) => [now, old]));
    this.symbolMoves = new Map(
      comparison.symbols.flatMap((it) => (it.before && it.after ? [[it.before.id, it.after.id]] : [])),
    );
  }

  get project(): Project {
    return this.after.project;
  }

  fileNow(old: FileKey): FileKey {
    return this.moves.get(old) ?? old;
  }

  fileBefore(now: FileKey): FileKey {
    return this.origins.get(now) ?? now;
  }

  symbolNow(old: NodeId): NodeId {
    const { key = '', qualifiedName = '' } = splitSymbolId(old) ?? {};
    return this.symbolMoves.get(old) ?? symbolId(this.fileNow(key), qualifiedName);
  }

  wasRenamed(old: SymbolNode): boolean {
    return this.renamedTo(old) !== undefined;
  }

  /** Also for a field, which is too short to be followed by its content: its line now stands under another name. */
  renamedTo(old: SymbolNode): SymbolNode | undefined {
    const textOf = (state: Inspector, symbol: SymbolNode): string =>
      state.linesOf(symbol).join('\n').replace(symbol.name, '');
    return this.comparison.symbols.find(({ change, before, after }) => {
      if (change === 'renamed') return before?.id === old.id;
      const isSibling = change === 'added' && after?.path === old.path && after.parent === old.parent;
      return isSibling && textOf(this.after, after) === textOf(this.before, old);
    })?.after;
  }

  /** Whether the file had this line before, wherever. */
  isUnedited(place: Location): boolean {
    const line = this.after.lineAt(place)?.trim();
    const earlier = this.fileBefore(keyOf(place));
    return this.before.read(earlier) !== undefined && this.before.linesIn(earlier).some((it) => it.trim() === line);
  }

  /** Where something that is gone is reported: at its old line, as far as its file is still there. */
  placeNow(old: Location): Location | undefined {
    const file = this.after.index.file(this.fileNow(keyOf(old)));
    return file && locationOf(file.key, Math.max(1, Math.min(old.line, file.lines)));
  }

  /** The entries that both states have, under the same name or another. */
  get keptEntries(): [before: Entry, after: Entry][] {
    if (!this.kept) {
      const entries = entriesOf(this.after.index.surface());
      const now = new Map(entries.map((entry) => [entry.id, entry]));
      const earlier = entriesOf(this.before.index.surface());
      const earlierIds = new Set(earlier.map(({ id }) => id));
      // A parameter may be renamed. Two entries that differ only so, and were both there, stay apart.
      const reshaped = new Map(entries.flatMap((it) => (earlierIds.has(it.id) ? [] : [[routeShape(it.id), it]])));
      const renamed = new Map(
        this.comparison.nodes.map(({ before, after }) => [before?.id, after as Entry | undefined]),
      );
      this.kept = earlier.flatMap((old) => {
        const entry = now.get(old.id) ?? reshaped.get(routeShape(old.id)) ?? renamed.get(old.id);
        return entry ? [[old, entry] as [Entry, Entry]] : [];
      });
    }
    return this.kept;
  }

  /** The classes of Python in which a member changed, with their heirs. */
  get changedPythonClasses(): NodeId[] {
    const changed = parentsOfChanged(this.comparison).filter((id) => id.includes('.py#'));
    return [...new Set(changed.flatMap((id) => [id, ...this.after.graph.hierarchy.descendants(id)]))];
  }

  /** Whether an entry lies in a changed file, or its handler depends closely on changed code. */
  touches(entry: Entry): boolean {
    if (!this.reached) {
      const { symbols } = this.comparison;
      const own = [...symbols.flatMap(({ after }) => after?.id ?? []), ...parentsOfChanged(this.comparison)];
      // Code names a serializer, and never the options class inside it.
      const changed = own.flatMap((id) => [id, ...(/^(.*#.*)\.Meta(\.|$)/.exec(id)?.slice(1, 2) ?? [])]);
      const narrowed = this.comparison.nodes.flatMap(({ kind, after, parts }) =>
        kind === 'table' && after && parts.some(({ change }) => change === 'removed') ? after.id : [],
      );
      // A schema has the fields of its bases, however far up.
      const heirs = parentsOfChanged(this.comparison).flatMap((id) => this.after.graph.hierarchy.descendants(id));
      const items = impactThroughFields(this.after.graph, [...changed, ...heirs, ...narrowed]);
      this.reached = new Set([
        ...this.written,
        ...symbols.flatMap(({ after }) => (after?.name === REST_SETTINGS ? REST_SETTINGS : [])),
        ...items.flatMap((it) => [it.id, ...(it.depth === 1 || it.kind === 'module' ? [keyOf(it)] : [])]),
      ]);
    }
    const { key: ofHandler = '' } = splitSymbolId(entry.handler ?? '') ?? {};
    const settings = entry.framework === 'django' ? [REST_SETTINGS] : [];
    return [entry.id, keyOf(entry), ofHandler, ...settings].some((it) => this.reached?.has(it));
  }

  /** Whether more lines of a file match than did. */
  gains(key: FileKey, pattern: RegExp): boolean {
    return (
      this.after.linesMatching(key, pattern).length > this.before.linesMatching(this.fileBefore(key), pattern).length
    );
  }

  /** True if no code was written that could do, in a way that we cannot read, what the change took away. */
  get onlyRemoves(): boolean {
    const calls = (state: Inspector, key: FileKey): number => state.codebase.file(key)?.code.calls.length ?? 0;
    return this.written.every(
      (key) =>
        this.after.index.file(key)?.role === 'test' ||
        calls(this.after, key) <= calls(this.before, this.fileBefore(key)),
    );
  }
}

/** A serializer or a schema that nests another one changes with it, though no code names that field. */
function impactThroughFields(graph: CodeGraph, changed: readonly NodeId[]): Affected[] {
  const { items } = findImpact(graph, changed, { maxDepth: HANDLER_DEPTH });
  const fields = items.filter(({ kind, depth, path }) => kind === 'property' && depth === 1 && isNeverInBrowser(path));
  const holders = fields.map(({ id }) => id.replace(/\.\w+$/, '')).filter((id) => !changed.includes(id));
  return holders.length > 0 ? impactThroughFields(graph, [...changed, ...new Set(holders)]) : items;
}

/** What a review knows besides the two indexes. */
export interface ChangeSetting {
  /** Absent where the project is not initialized. */
  state: StateLocation | undefined;
  /** The changed paths that are off limits, or outside the active task's scope. */
  strayPaths: readonly { repo?: string; path: string; reason: string }[];
}

/** Each once, in order. */
export function placesOf(all: readonly Location[]): Location[] {
  return [...new Map(all.map((it) => [lineKeyOf(it), placeOnly(it)])).values()].sort(compareLocations);
}

/** An error, unless there is a doubt, which the message then gives. */
export function verdict(message: string, doubt: string | undefined): Pick<ReviewFinding, 'severity' | 'message'> {
  return doubt === undefined
    ? { severity: 'error', message }
    : { severity: 'warning', message: `${message} Not certain: ${doubt}.` };
}
