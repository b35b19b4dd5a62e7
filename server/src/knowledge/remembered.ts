const MAX_ENTRIES = 200;

const results = new Map<string, Promise<unknown>>();

/** An editor checks its documents after every save, while history only changes with the head. Put the head in the key. */
export function remembered<T>(key: unknown[], work: () => Promise<T>): Promise<T> {
  const text = JSON.stringify(key);
  let result = results.get(text) as Promise<T> | undefined;
  if (!result) {
    result = work();
    result.catch(() => results.delete(text));
  }
  results.delete(text);
  results.set(text, result);
  for (const oldest of results.keys()) if (results.size > MAX_ENTRIES) results.delete(oldest);
  return result;
}
