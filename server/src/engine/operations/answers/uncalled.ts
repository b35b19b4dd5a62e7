import type { IndexedText } from '../../../changes/indexed-text';
import type { BlindSpot } from '../../../coverage/blind-spot';
import { gapSpots } from '../../../coverage/gap-spots';
import { unreadFrameworks } from '../../../coverage/unread-frameworks';
import { isTestPath } from '../../../languages/file-kinds';
import { flowOf } from '../../../model/edge-kinds';
import type { NodeId } from '../../../model/ids';
import type { Surface } from '../../../model/surface';

/** The entries that code other than a test requests, links to, calls or sends to. */
export function calledEntries({ edges, requests }: Surface): Set<NodeId> {
  const fromCode = edges.filter((edge) => flowOf(edge) !== 'enters' && !isTestPath(edge.path));
  return new Set([...requests.flatMap(({ routes }) => routes), ...fromCode.map(({ to }) => to)]);
}

/** What could call an entry that looks uncalled. */
export function unseenCallers(text: IndexedText): BlindSpot[] {
  return [...unreadFrameworks(text, ['request']), ...gapSpots(text.index, 'request')];
}
