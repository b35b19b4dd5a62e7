export type Payload = Record<string, unknown>;

/** What has happened in a conversation, whichever client tells it. */
export interface HookEvent {
  /** `compacting` takes no answer, so the next event that does brings the orientation. */
  kind: 'start' | 'compacting' | 'prompt' | 'before-edit' | 'after-edit' | 'after-search' | 'after-task' | 'stop';
  /** Absent where the client names no conversation; nothing is then remembered. */
  session?: string;
  /** The same, but shared by a conversation and its subagents. */
  conversation?: string;
  /** The task that one of our tools has just answered about. */
  task?: string;
  /** What relative paths start from. */
  cwd?: string;
  /** The folders of the client's workspace. */
  roots?: string[];
  /** At a start: the model has lost what it was told before. */
  forgets?: boolean;
  prompt?: string;
  paths?: string[];
  /** What a search looked for. */
  searched?: string[];
  isSubagent?: boolean;
  /** Whether context given now reaches the model. */
  takesContext: boolean;
  /** The client cannot speak after an edit, and repeats its prompt before each call of the model instead. */
  tellsEditsLater?: boolean;
}

export interface HookReply {
  context?: string;
  /** At a stop: why the agent should go on instead. */
  goOn?: string;
  /** Absent where there is no objection, which leaves the user's own permissions as they are. */
  objection?: { decision: 'deny' | 'ask'; reason: string };
}

/** One client's way of speaking. */
export interface Dialect {
  /** Whether `ask` reaches a person. Elsewhere it lets the edit through or stalls, so it becomes `deny`. */
  asks: boolean;
  /** Undefined for an event that is of no interest. */
  read(payload: Payload): HookEvent | undefined;
  write(reply: HookReply, payload: Payload): object;
}
