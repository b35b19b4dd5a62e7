import type { SymbolKind } from '../../model/facts';
import type { Certainty } from '../../model/graph';
import type { Location } from '../../model/ids';
import type { SurfaceKind } from '../../model/node-kinds';
import type { Excerpt } from '../source-lines';
import type { NameUses } from './name-uses';

/** What every part of an answer says about itself. */
export interface Judged {
  /** To give as `omit` in a later query. */
  id: string;
  reasons: string[];
  /** The frameworks that it came from. */
  provenance: string[];
  /** From 0 to 1. */
  confidence: number;
  stale: boolean;
}

export interface ContextSymbol {
  name: string;
  kind: SymbolKind;
  line: number;
  signature: string;
}

/** Something that goes with a file: who calls it, and what it reaches. */
export interface SliceLink extends Location {
  kind: SurfaceKind | 'request' | 'handler' | 'caller' | 'test' | 'sibling';
  name: string;
  certainty: Certainty;
  access?: 'read' | 'write';
}

export interface ContextFile extends Judged, Location {
  symbols: ContextSymbol[];
  slice: SliceLink[];
  /** The lines that matter most, when source was asked for. Imports and lines of only brackets are left out. */
  excerpts?: Excerpt[];
  /** The same, numbered. */
  text?: string;
}

export interface PriorArt extends Judged, Location, ContextSymbol {}

export interface ContextNote extends Judged, Partial<Location> {
  /** `knowledge`, `constraint`, `decision`, `commit`, `document`, or a framework's own. */
  kind: string;
  text: string;
}

export interface SourceReport {
  name: string;
  /** `fell-back`: it gave less than it should have. `unavailable`: it does not apply to this project. */
  status: 'served' | 'fell-back' | 'unavailable' | 'failed' | 'timed-out';
  message?: string;
}

export interface Budget {
  maxTokens?: number;
  maxBytes?: number;
}

export interface ContextAnswer {
  /** `strong`: worth giving unasked. `weak`: the best guesses. `none`: nothing bears on the task. */
  strength: 'strong' | 'weak' | 'none';
  /** The files to touch, best first. */
  items: ContextFile[];
  uses: NameUses[];
  priorArt: PriorArt[];
  notes: ContextNote[];
  sources: SourceReport[];
  /** The words that a task in another language was taken to mean, by the project's translations. */
  readAs?: string[];
  /** Source was asked for, so the text says little else of each file. */
  hasSource?: true;
  /** The project has several, so each path needs its own. */
  namesRepositories?: true;
  /** How many files were worth listing. */
  total: number;
  /** Whether the limit or the budget left something out. */
  truncated: boolean;
  /** What the answer's text is held to. */
  budget: Budget;
  approxTokens: number;
}
