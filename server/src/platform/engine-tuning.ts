const SMALL_HEAP = '--heap-growing-percent=50';
/** Below this many files, collecting more often costs more time than the memory is worth. */
const HUGE_FILES = 5000;

type Flag = [during: string, after: string];

const off = (name: string): Flag => [`--no-${name}`, `--${name}`];
const set = (name: string, during: number, after: number): Flag => [`--${name}=${during}`, `--${name}=${after}`];

const LITTLE_INLINING = set('max-inlined-bytecode-size-cumulative', 120, 920);
/** Its engine has nothing between the baseline compiler and the costly optimizer. Later ones lack some of these. */
const NODE_20_FLAGS: Flag[] = [
  ['--always-sparkplug', '--no-always-sparkplug'],
  set('interrupt-budget', 400_000, 67_584),
  set('bytecode-size-allowance-per-tick', 2000, 150),
  set('max-valid-polymorphic-map-count', 10, 4),
  ...['turbo-loop-peeling', 'turbo-loop-variable', 'turbo-escape', 'turbo-store-elimination'].map(off),
];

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
  const flags = [LITTLE_INLINING, ...(process.versions.v8.startsWith('11.3.') ? NODE_20_FLAGS : [])];
  if (files > HUGE_FILES && !isHeapKeptSmall) flags.push([SMALL_HEAP, '--heap-growing-percent=0']);
  for (const [during] of flags) setFlagsFromString(during);
  try {
    return await work();
  } finally {
    for (const [, after] of flags) setFlagsFromString(after);
  }
}
