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
 * Runs seconds of parsing and linking. Such work is spread over thousands of functions, and V8's compiler threads spend
 * more time on inlining them than it ever wins back. The flags are restored, as code caches are only valid for one set.
 */
export async function asBulkWork<T>(files: number, work: () => Promise<T>): Promise<T> {
  if (!mayTuneEngine) return work();
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--no-turbo-inlining');
  if (files > HUGE_FILES) setFlagsFromString(SMALL_HEAP);
  try {
    return await work();
  } finally {
    setFlagsFromString('--turbo-inlining');
    if (files > HUGE_FILES && !isHeapKeptSmall) setFlagsFromString('--heap-growing-percent=0');
  }
}
