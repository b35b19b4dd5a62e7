import type { CodeGraph } from '../../../graph/questions/code-graph';
import type { Target } from '../../../graph/questions/target';
import type { QuotedPassage } from '../../../knowledge/documents/passages';
import { entriesOf } from '../../../model/surface';
import { escapeMarkdown } from '../../../text/markdown';
import { placeWriter } from './lists';

const MAX_SHOWN = 5;

/** What is written of a route is also of concern to its handler. */
export function withEntries(graph: CodeGraph, target: Target): Target[] {
  const id = target.kind === 'symbol' ? target.symbol.id : undefined;
  const handled =
    id && graph.isHandler(id) ? entriesOf(graph.index.surface()).filter(({ handler }) => handler === id) : [];
  return [target, ...handled.map((entry): Target => ({ kind: 'entry', entry }))];
}

export function renderQuotations(quotations: readonly QuotedPassage[], namesRepositories = false): string[] {
  const place = placeWriter(quotations, namesRepositories);
  const rest = quotations.length - MAX_SHOWN;
  return [
    ...quotations.slice(0, MAX_SHOWN).map((it) => `- ${place(it)}: "${escapeMarkdown(it.text)}"`),
    ...(rest > 0 ? [`- and ${rest} more`] : []),
  ];
}
