import * as z from 'zod';
import { findTargets } from '../../../graph/questions/find-target';
import { writeEntries } from '../../../knowledge/entry-writer';
import { suggestKnowledge } from '../../../knowledge/suggestions';
import { dismiss, dismissedIds } from '../../../knowledge/suggestions/dismissed';
import type { Draft, Suggestion } from '../../../knowledge/suggestions/suggestion';
import { type Correction, correctionsIn } from '../../../memory/corrections';
import { UserError } from '../../../model/errors';
import type { CallOptions } from '../../../model/progress';
import type { ProjectIndex } from '../../../model/project-index';
import { writtenNames } from '../../../retrieval/ranking/named-code';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { defineOperation } from '../../operation';
import type { Session } from '../../session';
import { checkoutOf } from '../../session/checkout';
import { withMemory } from '../memory/corpus';
import { draftOf, entryInput } from './fields';

const idsField = z
  .array(z.string().trim().min(1))
  .min(1)
  .max(100)
  .describe('The ids, as `knowledge suggest` shows them.');

export const knowledgeSuggest = defineOperation({
  description: 'List claims worth keeping, from documents, comments, history and conversations. It records nothing.',
  input: z.object({ limit: z.int().positive().default(10).describe('How many.') }),
  command: { example: 'ai-context knowledge suggest' },
  async run(session, { limit }, call) {
    const all = await suggestionsOf(session, call);
    return { items: all.slice(0, limit), total: all.length, truncated: all.length > limit };
  },
  render({ items, total }) {
    if (items.length === 0) return 'Nothing to suggest.';
    const lines = items.map(
      ({ id, claim, evidence, source }) =>
        `- ${id}: ${escapeMarkdown(claim)}\n  On ${evidence.map(inlineCode).join(', ')}; from ${escapeMarkdown(source)}.`,
    );
    return [
      ...lines,
      '',
      `${items.length} of ${total}. Keep one with \`ai-context knowledge accept ID\`, or \`dismiss\` it.`,
    ].join('\n');
  },
});

export const knowledgeAccept = defineOperation({
  description: 'Record suggestions as claims.',
  input: z.object({ ids: idsField }),
  command: { positionals: ['ids'], example: 'ai-context knowledge accept s-3f2a9c41' },
  writes: true,
  async run(session, { ids }, call) {
    const chosen = await suggestionsNamed(session, ids, call);
    const checkout = await checkoutOf(session, call);
    const drafts = chosen.map(({ claim, evidence, category }) =>
      draftOf(session, checkout.index, entryInput.parse({ claim, evidence, category })),
    );
    const items = await writeEntries(checkout, drafts, call);
    // It must not return once its claim is reworded.
    for (const id of ids) dismiss(checkout.state, id);
    return { items };
  },
  render: ({ items }) => `Recorded ${items.map(({ id }) => id).join(', ')}.`,
});

export const knowledgeDismiss = defineOperation({
  description: 'Never make these suggestions again.',
  input: z.object({ ids: idsField }),
  command: { positionals: ['ids'], example: 'ai-context knowledge dismiss s-3f2a9c41' },
  writes: true,
  async run(session, { ids }, call) {
    const state = await session.state();
    const before = dismissedIds(state);
    for (const { id } of await suggestionsNamed(
      session,
      ids.filter((it) => !before.has(it)),
      call,
    ))
      dismiss(state, id);
    return { ids };
  },
  render: ({ ids }) => `Dismissed ${ids.join(', ')}.`,
});

async function suggestionsNamed(session: Session, ids: readonly string[], call: CallOptions): Promise<Suggestion[]> {
  const all = await suggestionsOf(session, call);
  return ids.map((id) => {
    const found = all.find((it) => it.id === id);
    if (found) return found;
    throw new UserError(
      'not-found',
      `There is no suggestion ${id}.`,
      'Take an id from `ai-context knowledge suggest`.',
    );
  });
}

async function suggestionsOf(session: Session, call: CallOptions): Promise<Suggestion[]> {
  const checkout = await checkoutOf(session, call);
  const corrections = await withMemory(session, {}, call, correctionsIn);
  return suggestKnowledge(
    checkout,
    corrections.map((it) => draftOfCorrection(checkout.index, it)),
  );
}

/** It is about what it names, or else about what its exchange touched. */
function draftOfCorrection(index: ProjectIndex, { text, chunk, code }: Correction): Draft {
  const touched = code.flatMap(({ repo, path, symbol }) =>
    findTargets(index, `${repo}:${path}${symbol ? `#${symbol}` : ''}`),
  );
  const named = writtenNames(text)
    .map((name) => findTargets(index, name))
    .flatMap((found) => (found.length === 1 ? found : []));
  const targets =
    [named, touched.filter(({ kind }) => kind === 'symbol'), touched].find(({ length }) => length > 0) ?? [];
  return {
    claim: text,
    targets,
    from: 'conversation',
    source: `conversation ${chunk}`,
    bonus: named.length > 0 ? 1.5 : 0.5,
  };
}
