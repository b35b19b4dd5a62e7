import type { Location } from '../model/ids';
import { type BlindSpot, blindSpot } from './blind-spot';

/** Each node may cost a search of the text. */
const MAX_SEARCHED = 40;
/** The name of the blind spot that stands for the rest. */
export const NOT_SEARCHED = 'not searched';

/** What `search` finds for the first nodes. The others are one blind spot, so that the answer does not pass for complete. */
export function searchedUpToLimit<T extends Location & { name: string }>(
  nodes: readonly T[],
  search: (node: T) => BlindSpot[],
): BlindSpot[] {
  const found = nodes.slice(0, MAX_SEARCHED).flatMap(search);
  const leftOut = nodes.slice(MAX_SEARCHED);
  const [first] = leftOut;
  if (!first) return found;
  const message = `Uses with no link were sought for ${MAX_SEARCHED} of ${nodes.length} names, and not from ${first.name} on. Ask about less at once.`;
  return [blindSpot('use', NOT_SEARCHED, first, message, leftOut.length), ...found];
}
