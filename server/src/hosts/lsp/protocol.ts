/** Every message between the extension and its language server, beyond the standard ones. Types only. */
import type { InputOf, OperationName, OutputOf } from '../../engine/operations';
import type { ErrorCode } from '../../model/errors';
import type { TextEdit } from '../../model/review';

export type { InputOf, OperationName, OutputOf };

export interface Settings {
  /** Whether the type checker's pass runs when the editor is idle. */
  preciseWhenIdle: boolean;
  /** Markdown that is checked for dead references besides the instruction files, in gitignore syntax. */
  documents?: string[];
  /** What the work tree is reviewed against; `HEAD` where absent. */
  reviewBase?: string;
  /** Whether a review's findings also stand in the Problems panel. They do where absent. */
  reviewProblems?: boolean;
}

/** The `data` of a warning about a dead reference, whose range is the reference. */
export interface ReferenceData {
  reference: string;
  /** Its new name, where it was moved. */
  replacement?: string;
  /** All the edits of its finding, this one included. */
  edits?: TextEdit[];
}

/** The latest review of the work tree, or why there is none. */
export type ReviewOutcome = { review: OutputOf<'review'> } | { problem: string };

export interface InitializationOptions {
  /** The workspace's folders, as absolute paths. */
  folders: string[];
  settings: Settings;
}

export interface ServerState {
  phase: 'uninitialized' | 'ready' | 'failed';
  /** Why it failed, and the remedy. */
  problem?: string;
  /** Grows whenever an answer may have changed. */
  revision: number;
  /** Each repository's folder by its id, spelled as the editor spells it. */
  roots: Record<string, string>;
  staleCount: number;
  /** No file of code is indexed. */
  isEmpty?: boolean;
  /** The server's process, for the log and bug reports. */
  pid?: number;
}

/** Of the request `aiContext/run`, which runs any operation and can be cancelled. */
export interface RunParams {
  name: OperationName;
  input: object;
  /** Asks for `aiContext/progress` notifications under this number. */
  progressId?: number;
  /** Asks for the operation's own Markdown as well. */
  render?: boolean;
}

export interface RunResult<Name extends OperationName = OperationName> {
  output: OutputOf<Name>;
  markdown?: string;
}

/** The `data` of an error that the user can act on. */
export interface ErrorData {
  code: ErrorCode;
}

export interface ClientNotifications {
  /** The editor saved, created, deleted or renamed these files; without them, the window regained the focus. */
  'aiContext/changed': { paths?: string[] };
  /** The user changed a setting. */
  'aiContext/settings': Settings;
}

export interface ServerNotifications {
  /** Sent at the start, and whenever the index or the records change. */
  'aiContext/state': ServerState;
  /** Sent a moment after the files, the head or the base have changed. */
  'aiContext/review': ReviewOutcome;
  /** Progress of a request, or without `id` of an update that the server began. No `message` means that it ended. */
  'aiContext/progress': { id?: number; message?: string };
}
