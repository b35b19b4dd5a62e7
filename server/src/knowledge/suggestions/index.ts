import type { InitializedCheckout } from '../checkout';
import { currentKnowledge } from '../current';
import { dismissedIds } from './dismissed';
import { fromComments } from './from-comments';
import { fromDocuments } from './from-documents';
import { fromHistory } from './from-history';
import { type Draft, idOfSuggestion, type Suggestion, suggestionOf } from './suggestion';

/** Each further one from the same file, or the same kind of source, counts this much less. */
const REPEAT = { file: 1, kind: 0.1 };

/** The best first, without those that are recorded or were dismissed. `more` come from parts that this one may not know. */
export async function suggestKnowledge(checkout: InitializedCheckout, more: readonly Draft[]): Promise<Suggestion[]> {
  const drafts = [...more, ...fromDocuments(checkout), ...(await fromHistory(checkout)), ...fromComments(checkout)];
  const { entries } = await currentKnowledge(checkout);
  const known = new Set([...dismissedIds(checkout.state), ...entries.map(({ claim }) => idOfSuggestion(claim))]);
  const all = drafts.flatMap((draft) => suggestionOf(draft, checkout.project.repositories.length > 1) ?? []);
  const seen = new Map<string, number>();
  const timesBefore = (key: string): number => seen.set(key, (seen.get(key) ?? -1) + 1).get(key) ?? 0;
  return all
    .sort((a, b) => b.score - a.score)
    .filter(({ id }) => !known.has(id) && timesBefore(id) === 0)
    .map((it) => {
      const penalty =
        REPEAT.file * timesBefore(it.evidence[0]?.split('#')[0] ?? '') + REPEAT.kind * timesBefore(it.from);
      return { ...it, score: Math.round((it.score - penalty) * 100) / 100 };
    })
    .sort((a, b) => b.score - a.score);
}
