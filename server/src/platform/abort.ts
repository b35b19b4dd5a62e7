/**
 * Settles as `work` does, or rejects with the signal's reason as soon as that aborts. It leaves no listener behind:
 * Node keeps a combined or timed signal that has one, and all that the listener can reach, for good.
 */
export async function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  let abort = (): void => {};
  const aborted = new Promise<never>((_, reject) => (abort = (): void => reject(signal.reason)));
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  try {
    return await Promise.race([aborted, work]);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}
