/** What a connection depends on besides the client. */
export interface Setup {
  /** The command, or the launcher's path. */
  program: string;
  root: string;
}

/** Our share of one of a client's files. Texts are `RawText`s, so what a part adds is ASCII. Each may throw `Uneditable`. */
export interface Part {
  kind: 'server' | 'hooks' | 'skill';
  /** From the project's root. */
  file: string;
  add(text: string, setup: Setup): string;
  /** Blank if nothing else is left in the file. */
  remove(text: string): string;
  /** The programs that our share starts; undefined if it is not there. */
  programs(text: string): string[] | undefined;
}

export const SERVER_NAME = 'ai-context';

/** A file that cannot be edited safely. The message continues a sentence that starts with its name. */
export class Uneditable extends Error {}
