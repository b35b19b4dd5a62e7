let mayTuneEngine = false;

/** Only a process of our own may say this: the engine's flags hold for everything that runs in it. */
export function allowEngineTuning(): void {
  mayTuneEngine = process.versions.electron === undefined;
}

/** For a server that stays: by default V8 lets garbage grow to several times what is live. */
export async function keepHeapSmall(): Promise<void> {
  if (mayTuneEngine) (await import('node:v8')).setFlagsFromString('--heap-growing-percent=50');
}

/**
 * Runs seconds of parsing and linking. Such work is spread over thousands of functions, and V8's compiler threads spend
 * more time on inlining them than it ever wins back. The flag is restored, as code caches are only valid for one set.
 */
export async function asBulkWork<T>(work: () => Promise<T>): Promise<T> {
  if (!mayTuneEngine) return work();
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--no-turbo-inlining');
  try {
    return await work();
  } finally {
    setFlagsFromString('--turbo-inlining');
  }
}
