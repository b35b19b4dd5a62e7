import type { Evidence } from './evidence';
import type { FileKey } from './ids';

export const FILE_ACTIONS = ['create', 'modify', 'delete'] as const;
export type FileAction = (typeof FILE_ACTIONS)[number];

interface Item {
  /** A letter for its kind and a number: `r1`, `s2`. */
  id: string;
  text: string;
}

export interface Requirement extends Item {
  implementedBy: Evidence[];
  /** Tests. */
  validatedBy: Evidence[];
  /** A command that someone says has passed. We never run it. */
  command?: string;
}

export interface Subtask extends Item {
  status: 'todo' | 'active' | 'blocked' | 'done';
}

/** A blocker or a question. */
export interface OpenPoint extends Item {
  status: 'open' | 'done';
  answer?: string;
}

/** A decision or a checkpoint. */
export interface Note extends Item {
  at: string;
}

export interface WorkSession {
  agent?: string;
  startedAt: string;
  endedAt?: string;
  summary?: string;
}

/** One line of a task's log. */
export interface Step {
  /** From 1. */
  number: number;
  at: string;
  /** `noticed` is a change of files that nobody logged. */
  kind: 'action' | 'change' | 'noticed' | 'task' | 'scope';
  text: string;
  files?: FileKey[];
}

export interface TouchedFile {
  /** The last step that touched it. */
  step: number;
  note: string;
  /** False while it has only been noticed. */
  logged: boolean;
}

export interface Task {
  id: string;
  goal: string;
  status: 'active' | 'paused' | 'completed';
  /** The checkout that it is, or was last, active in; empty for the main one. */
  checkout: string;
  /** In a linked worktree: which one, wherever that is moved. */
  worktree?: string;
  /** The MCP server of the agent that works on it. It counts while that process lives. */
  owner?: string;
  /** A hash of the id of the owner's conversation, once a hook has told it. */
  conversation?: string;
  createdAt: string;
  updatedAt: string;
  /** By repository, where the work began. */
  start: Record<string, { branch?: string; commit?: string }>;
  requirements: Requirement[];
  subtasks: Subtask[];
  blockers: OpenPoint[];
  questions: OpenPoint[];
  decisions: Note[];
  checkpoints: Note[];
  /** The ids of dropped items, which the log still names and no new item may take. */
  dropped?: string[];
  sessions: WorkSession[];
  /** In gitignore syntax. Empty until one is declared. */
  scope: string[];
  /** What is kept at hand of the log, so that nothing ever has to read all of it. */
  log: {
    steps: number;
    /** How much of the log file this record has taken in. */
    bytes: number;
    recent: Step[];
    files: Record<FileKey, TouchedFile>;
    /** Steps up to this one, and decisions up to that count, are only summed up in a briefing. */
    compressed: { steps: number; decisions: number };
    /** By folder, how many touched files compression has folded away. */
    folders: Record<string, number>;
  };
  /** The latest snapshot's version; 0 before the first. */
  snapshot: number;
  /** The highest share of the token budget, in percent, that has had its snapshot since the last compression. */
  level: number;
}

/** Why a file changed. */
export interface ChangeRecord {
  id: string;
  at: string;
  action: FileAction;
  repo: string;
  path: string;
  reason: string;
  /** `name` is qualified; `was` is its name before this change. Deleted ones have no fingerprint. */
  symbols: { name: string; shape: string; fingerprint?: string; was?: string }[];
  task?: string;
  agent?: string;
}

export type ScopeDecision = 'auto_allowed' | 'needs_approval' | 'hard_stop';
