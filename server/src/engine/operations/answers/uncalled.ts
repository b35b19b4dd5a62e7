import type { IndexedText } from '../../../changes/indexed-text';
import type { BlindSpot } from '../../../coverage/blind-spot';
import { gapSpots } from '../../../coverage/gap-spots';
import { searchedUpToLimit } from '../../../coverage/search-limit';
import { nodeSpellings } from '../../../coverage/spellings';
import { unreadFrameworks } from '../../../coverage/unread-frameworks';
import { CodeGraph } from '../../../graph/questions/code-graph';
import { isTestPath } from '../../../languages/file-kinds';
import { flowOf } from '../../../model/edge-kinds';
import type { NodeId } from '../../../model/ids';
import type { Entry, Surface } from '../../../model/surface';

/** The entries that code other than a test requests, links to, calls or sends to. */
export function calledEntries({ edges, requests }: Surface): Set<NodeId> {
  const fromCode = edges.filter((edge) => flowOf(edge) !== 'enters' && !isTestPath(edge.path));
  return new Set([...requests.flatMap(({ routes }) => routes), ...fromCode.map(({ to }) => to)]);
}

/** What could call these entries, which look uncalled. */
export function unseenCallers(text: IndexedText, entries: readonly Entry[]): BlindSpot[] {
  const graph = new CodeGraph(text.index);
  const spelled = searchedUpToLimit(entries, (entry) => nodeSpellings(text, graph, entry));
  return [...spelled, ...unreadFrameworks(text, ['request']), ...gapSpots(text.index, 'request')];
}
