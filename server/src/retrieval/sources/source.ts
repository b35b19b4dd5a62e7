import type { FileKey, NodeId } from '../../model/ids';
import type { Project, StateLocation } from '../../model/project';
import type { ProjectIndex } from '../../model/project-index';
import type { ContextFramework, ContextRequest, ContextResult } from '../framework';
import type { Task } from '../ranking/task';

/** What the built-in frameworks are made with, once for each query. */
export interface Workspace {
  project: Project;
  state: StateLocation;
  index: ProjectIndex;
}

export interface Search extends Workspace {
  task: Task;
  inScope(key: FileKey): boolean;
  /** Folders to search besides the project, absolute. */
  extraFolders: string[];
  /** The best files of the sources that have answered. Empty for those that do not wait for it. */
  leadingFiles: FileKey[];
}

/** A result with what only a built-in framework may add. */
export interface Hit extends ContextResult {
  /** The task names it outright. */
  exact?: boolean;
  /** The symbols, routes and tables that the task names. */
  nodes?: NodeId[];
}

export interface Reply {
  findings: Hit[];
  /** Why it gave less than it should have. */
  fellBack?: string;
}

export type SourceInfo = Pick<ContextFramework, 'name' | 'version' | 'description' | 'capabilities'>;

/** A framework as the ranker runs it, wherever its code lives. */
export interface Source extends SourceInfo {
  origin: 'built-in' | 'user';
  /** It takes milliseconds, and so also serves quick queries. */
  isCheap?: boolean;
  /** It is asked last, when `leadingFiles` is known. */
  followsFiles?: boolean;
  /** Undefined where it has nothing to say about this project. */
  ask(search: Search, request: ContextRequest): Reply | undefined | Promise<Reply | undefined>;
}

/** Evidence adds up as a score; a confidence is the same on a scale from 0 to 1. */
export function confidenceOf(score: number): number {
  return 1 - Math.exp(-score);
}

export function scoreOf(confidence: number): number {
  return -Math.log(1 - Math.min(confidence, 0.999_999));
}
