import type { Conversation } from '../../agents/hooks/conversation';
import type { InitializedCheckout } from '../../knowledge/checkout';
import { withoutInjected } from '../../memory/logs/injected';
import type { CallOptions } from '../../model/progress';
import type { ContextAnswer, ContextFile, ContextNote } from '../../retrieval/answer/answer';
import { renderWhole } from '../../retrieval/answer/render';
import { retrieve } from '../../retrieval/retrieve';
import { STANDARD_SOURCES } from '../../retrieval/sources';

const MAX_TOKENS = 400;
/** A file that is further behind the best one is not worth speaking for. */
const CLOSE_TO_BEST = 0.9;
const noteKey = ({ id, stale }: ContextNote): string => `${stale ? 'stale' : 'record'}:${id}`;
const symbolKey = (file: ContextFile, { name }: { name: string }): string => `${file.id}#${name}`;

/** Context for a prompt, if the match is strong and the conversation does not have it yet. */
export async function promptContext(
  checkout: InitializedCheckout,
  conversation: Conversation,
  prompt: string,
  { signal }: CallOptions,
): Promise<string | undefined> {
  const task = withoutInjected(prompt, 'user');
  if (!task) return undefined;
  const answer = await retrieve(
    checkout,
    STANDARD_SOURCES.filter(({ isCheap }) => isCheap),
    {
      task,
      budget: { maxTokens: MAX_TOKENS },
      scopes: [],
      depth: 1,
      withSource: false,
      omit: [],
      extraFolders: [],
      isProactive: true,
      signal,
    },
  );
  if (
    answer.strength !== 'strong' ||
    !isWorthSaying(
      answer,
      unheard(answer, (key) => !conversation.has(key)),
    )
  )
    return undefined;
  const claimed = conversation.claim([
    ...answer.items.flatMap((file) => [file.id, ...file.symbols.map((symbol) => symbolKey(file, symbol))]),
    ...answer.notes.map(noteKey),
  ]);
  const news = unheard(answer, (key) => claimed.has(key));
  // The closing line is about budgets and sources, which nobody asked for here.
  return isWorthSaying(answer, news) ? renderWhole(news).replace(/\n\n.*$/, '') : undefined;
}

function unheard(answer: ContextAnswer, isNew: (key: string) => boolean): ContextAnswer {
  const items = answer.items.flatMap((file) => {
    const symbols = file.symbols.filter((symbol) => isNew(symbolKey(file, symbol)));
    return isNew(file.id) ? [file] : symbols.length ? [{ ...file, symbols, slice: [] }] : [];
  });
  return {
    ...answer,
    items,
    notes: answer.notes.filter((note) => isNew(noteKey(note))),
  };
}

function isWorthSaying(whole: ContextAnswer, { items, notes }: ContextAnswer): boolean {
  const best = whole.items[0]?.confidence ?? 0;
  return notes.length > 0 || items.some(({ confidence }) => confidence >= best * CLOSE_TO_BEST);
}
