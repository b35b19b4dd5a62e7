const BULK_FILES = 100;
const SMALL_HEAP = '--heap-growing-percent=50';
/** Below this many files, collecting more often costs more time than the memory is worth. */
const HUGE_FILES = 5000;

type Flag = [during: string, after: string];

const set = (name: string, during: number, after: number): Flag => [`--${name}=${during}`, `--${name}=${after}`];

const LITTLE_INLINING = set('max-inlined-bytecode-size-cumulative', 120, 920);
const EARLY_BASELINE: Flag = ['--always-sparkplug', '--no-always-sparkplug'];
/**
 * Its engine has nothing between the baseline compiler and the costly optimizer. Later ones lack some of these.
 * Only thresholds are set: with some of its phases turned off, the optimizer can abort the process.
 */
const NODE_20_FLAGS: Flag[] = [
  EARLY_BASELINE,
  set('interrupt-budget', 400_000, 67_584),
  set('bytecode-size-allowance-per-tick', 2000, 150),
  set('max-valid-polymorphic-map-count', 10, 4),
];

const LATE_OPTIMIZER = set('invocation-count-for-turbofan', 20_000, 3000);
/** By V8's version: those of Node 20, 22 and 24. Flags come and go, so an engine that was not measured gets none. */
const BULK_FLAGS: Record<string, Flag[]> = {
  '11.3': [LITTLE_INLINING, ...NODE_20_FLAGS],
  '12.4': [LITTLE_INLINING, EARLY_BASELINE, LATE_OPTIMIZER],
  '13.6': [LITTLE_INLINING, EARLY_BASELINE, LATE_OPTIMIZER, set('invocation-count-for-maglev', 3000, 400)],
};

let mayTuneEngine = false;
let isHeapKeptSmall = false;
let isInBulkWork = false;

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
  if (!mayTuneEngine || isInBulkWork || files <= BULK_FILES) return work();
  isInBulkWork = true;
  const { setFlagsFromString } = await import('node:v8');
  const flags = [...(BULK_FLAGS[process.versions.v8.split('.', 2).join('.')] ?? [])];
  if (files > HUGE_FILES && !isHeapKeptSmall) flags.push([SMALL_HEAP, '--heap-growing-percent=0']);
  for (const [during] of flags) setFlagsFromString(during);
  try {
    return await work();
  } finally {
    for (const [, after] of flags) setFlagsFromString(after);
    isInBulkWork = false;
  }
}
