/** What the Map and Knowledge views are narrowed to. */
export const filters = { map: '', knowledge: '', unguarded: false, uncalled: false };

/** Whether a text has all of a filter's words. */
export function passes(filter: string, text: string): boolean {
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.toLowerCase().includes(word));
}
