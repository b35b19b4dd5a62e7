import { runBundle } from './code-cache';

/** The build makes one launcher for each short-lived program, and defines the bundle that it starts. */
declare const MAIN_BUNDLE: string;

runBundle(__dirname, MAIN_BUNDLE, process.argv[2] ?? '', require);
