import * as z from 'zod';
import type { Target } from '../../graph/questions/target';
import { passagesAbout, type QuotedPassage } from '../../knowledge/documents/passages';
import { defineOperation } from '../operation';
import { renderQuotations, withEntries } from './answers/quotations';
import { askAbout, targetField } from './answers/targets';

export const passages = defineOperation({
  description: "The passages of the team's documents that name a target.",
  input: z.object({ target: targetField }),
  async run(session, { target }, call): Promise<{ items: QuotedPassage[] }> {
    const asked = await askAbout(session, target, call);
    const { index } = asked.graph;
    const symbol = asked.target.kind === 'lines' ? index.symbol(asked.nodes[0] ?? '') : undefined;
    const subject: Target = symbol ? { kind: 'symbol', symbol } : asked.target;
    return { items: passagesAbout({ project: session.project, index }, withEntries(asked.graph, subject)) };
  },
  render: ({ items }) => renderQuotations(items).join('\n'),
});
