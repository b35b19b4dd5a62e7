import type { Command } from 'commander';

/** Describes its own command, with an action that may set `process.exitCode`. Errors that it throws are reported. */
export type HostCommand = (command: Command) => void;
