import type { Semantics } from '../languages/language';
import type { Edge } from '../model/graph';
import type { Route } from '../model/surface';
import type { LibraryKnowledge, Observer } from './api';
import type { AssemblyInput } from './shared/assembly-input';
import type { EndpointFinding } from './shared/routing/findings';
import type { Model, Relation } from './shared/tables/findings';

/**
 * Reads routes, tables, queries or requests off linked code, one file at a time, as findings. It keeps no state between
 * files: whatever takes several files' findings is left to the assembly of its kind.
 */
export interface Framework extends Observer, LibraryKnowledge {
  name: string;
  language: Semantics['name'] | 'any';
  /**
   * It is active in a repository that declares one of these packages, in a file that has no manifest of its language
   * above it, and in any file that imports one. Without a list it is always active.
   */
  packages?: readonly (string | RegExp)[];
  /** Others are not shown tests. */
  readsTests?: true;
  /** Joins findings of its own, from all files, into edges between symbols. */
  assembleEdges?(input: AssemblyInput): Edge[];
  /** Joins findings of its own, from all files, into endpoints. */
  assembleEndpoints?(input: AssemblyInput): EndpointFinding[];
  /** The same for models, which may also come from schema files. */
  assembleModels?(input: AssemblyInput): { models: Model[]; relations?: Relation[] };
  /** The routes that a request reaches, if its `protocol` is this framework's name. */
  matchRequest?(routes: readonly Route[], method: string | undefined, name: string, input: AssemblyInput): Route[];
}
