const SMALL_HEAP = '--heap-growing-percent=50';
/** Below this many files, collecting more often costs more time than the memory is worth. */
const HUGE_FILES = 5000;

let mayTuneEngine = false;
let isHeapKeptSmall = false;

/** Only a process of our own may say this: the engine's flags hold for everything that runs in it. */
export function allowEngineTuning(): void {
  mayTuneEngine = process.versions.electron === undefined;
}

/** For a server that stays: by default V8 lets garbage grow to several times what is live. */
export async function keepHeapSmall(): Promise<void> {
  if (!mayTuneEngine) return;
  (await import('node:v8')).setFlagsFromString(SMALL_HEAP);
  isHeapKeptSmall = true;
}

/**
 * Runs seconds of parsing and linking. Such work is spread over thousands of functions, and V8's optimizer spends more
 * time on them than it ever wins back. The flags are restored, as code caches are only valid for one set.
 */
export async function asBulkWork<T>(files: number, work: () => Promise<T>): Promise<T> {
  if (!mayTuneEngine) return work();
  const { setFlagsFromString } = await import('node:v8');
  const flags: [during: string, after: string][] = [['--no-turbo-inlining', '--turbo-inlining']];
  // Later engines lack the second flag, and would complain of it.
  if (process.versions.v8.startsWith('11.3.'))
    flags.push(
      ['--always-sparkplug', '--no-always-sparkplug'],
      ['--interrupt-budget=600000', '--interrupt-budget=67584'],
    );
  if (files > HUGE_FILES && !isHeapKeptSmall) flags.push([SMALL_HEAP, '--heap-growing-percent=0']);
  for (const [during] of flags) setFlagsFromString(during);
  try {
    return await work();
  } finally {
    for (const [, after] of flags) setFlagsFromString(after);
  }
}
