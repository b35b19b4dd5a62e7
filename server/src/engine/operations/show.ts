import * as z from 'zod';
import type { IndexedText } from '../../changes/indexed-text';
import { blindSpotsOfUsers } from '../../coverage/answer-spots';
import { type Completeness, completenessOf } from '../../coverage/blind-spot';
import type { GraphNode } from '../../graph/questions/code-graph';
import { placeOf, type Target } from '../../graph/questions/target';
import { sortedUses, type Use, useOf } from '../../graph/questions/uses';
import { passagesAbout, type QuotedPassage } from '../../knowledge/documents/passages';
import { UserError } from '../../model/errors';
import type { SymbolNode } from '../../model/graph';
import { fileKey, type Location, type NodeId } from '../../model/ids';
import type { CallOptions } from '../../model/progress';
import type { ProjectIndex } from '../../model/project-index';
import { type Column, isRoute } from '../../model/surface';
import { type Excerpt, sourceLines } from '../../retrieval/source-lines';
import { codeBlock, escapeMarkdown, inlineCode } from '../../text/markdown';
import { shorten } from '../../text/shorten';
import { defineOperation } from '../operation';
import type { Session } from '../session';
import { renderBlindSpots } from './answers/blind-spots';
import { type Page, pageNote, pageOf, type Paging, pagingFields, placeWriter } from './answers/lists';
import { renderQuotations, withEntries } from './answers/quotations';
import { askAbout, targetField, unresolvedAbout } from './answers/targets';
import { renderUses } from './answers/uses';

export interface Details {
  signature?: string;
  doc?: string;
  endLine?: number;
  members?: Pick<SymbolNode, 'id' | 'name' | 'kind' | 'line' | 'signature'>[];
  guards?: string[];
  middleware?: string[];
  columns?: Column[];
}

export interface Shown extends Completeness {
  target: string;
  node: Partial<GraphNode> & Location & Details & { id: NodeId };
  body?: { path: string; lines: Excerpt[]; endLine: number };
  /** What the team's documents say of it. */
  passages: QuotedPassage[];
  incoming: Page<Use>;
  outgoing: Page<Use>;
  unresolved: ReturnType<typeof unresolvedAbout>;
}

const MAX_TARGETS = 20;
const MAX_BODY_LINES = 150;
const MAX_LINE_LENGTH = 300;

export const show = defineOperation({
  description: 'Show a symbol, file, entry or table: its signature, and its edges both ways.',
  input: z.object({
    target: targetField.optional(),
    targets: z.array(targetField).max(MAX_TARGETS).default([]).describe('More targets.'),
    source: z.boolean().default(false).describe('Add the body of each.'),
    ...pagingFields,
  }),
  command: { positionals: ['target'], example: 'ai-context show "GET /api/users/{id}"' },
  async run(session, { target, targets, source, ...paging }, call) {
    const [first, ...more] = target === undefined ? targets : [target, ...targets];
    if (first === undefined)
      throw new UserError('usage', 'There is no target.', 'Give a file, a symbol, a route or a table.');
    const describe = (written: string): Promise<Shown> => shown(session, written, source, paging, call);
    // One target that is not found does not cost the others.
    const orProblem = (written: string): Promise<Shown | { problem: string }> =>
      describe(written).catch((error: unknown) => {
        if (error instanceof UserError) return { problem: error.message };
        throw error;
      });
    return { ...(await describe(first)), others: more.length > 0 ? await Promise.all(more.map(orProblem)) : undefined };
  },
  render: ({ others = [], ...first }) =>
    [first, ...others].map((it) => ('problem' in it ? escapeMarkdown(it.problem) : renderShown(it))).join('\n\n'),
});

async function shown(
  session: Session,
  written: string,
  withSource: boolean,
  paging: Paging,
  call: CallOptions,
): Promise<Shown> {
  const { graph, text, target: asked, nodes: all, name } = await askAbout(session, written, call);
  const symbol = asked.kind === 'lines' ? graph.index.symbol(all[0] ?? '') : undefined;
  const target: Target = symbol ? { kind: 'symbol', symbol } : asked;
  const [id = ''] = all;
  const outgoing = graph.outgoing(id).map((edge) => useOf(graph, edge, 'to'));
  return {
    target: name,
    node: { ...graph.node(id), ...placeOf(target), id, ...detailsOf(graph.index, target) },
    body: withSource ? bodyOf(text, asked) : undefined,
    passages: passagesAbout(text, withEntries(graph, target)),
    incoming: pageOf(sortedUses(graph.incoming(id).map((edge) => useOf(graph, edge, 'from'))), paging),
    outgoing: pageOf(sortedUses(outgoing), paging),
    unresolved: unresolvedAbout(graph, [id]),
    ...completenessOf(blindSpotsOfUsers(text, graph, [id])),
  };
}

function bodyOf({ project, index }: IndexedText, target: Target): Shown['body'] {
  const handler = target.kind === 'entry' ? index.symbol(target.entry.handler ?? '') : undefined;
  const range =
    target.kind === 'symbol'
      ? target.symbol
      : target.kind === 'lines'
        ? { ...placeOf(target), endLine: target.endLine }
        : handler;
  if (!range) return undefined;
  const lines = sourceLines(project, range).slice(range.line - 1, range.endLine);
  return { path: range.path, lines: lines.slice(0, MAX_BODY_LINES), endLine: range.endLine };
}

function renderBody({ path, lines, endLine }: NonNullable<Shown['body']>): string[] {
  const next = (lines.at(-1)?.line ?? endLine) + 1;
  const text = lines.map(({ line, text: own }) => `${line}: ${shorten(own, MAX_LINE_LENGTH)}`).join('\n');
  return [codeBlock(text), ...(next <= endLine ? [`The rest is ${inlineCode(`${path}:${next}-${endLine}`)}.`] : [])];
}

function renderShown({ target, node, body, passages, incoming, outgoing, ...completeness }: Shown): string {
  const section = (title: string, page: Page<Use>): string[] =>
    page.total ? ['', `${title}:`, ...renderUses(page.items), ...pageNote(page)] : [];
  const list = (title: string, lines: string[] | undefined): string[] =>
    lines?.length ? ['', `${title}:`, ...lines.map((line) => `- ${line}`)] : [];
  return [
    `${inlineCode(target)}: ${node.kind} at ${placeWriter([])(node)}`,
    ...(body ? renderBody(body) : node.signature ? [codeBlock(node.signature)] : []),
    ...(node.doc ? [escapeMarkdown(node.doc)] : []),
    ...list('Guards', node.guards?.map(escapeMarkdown)),
    ...list('Middleware', node.middleware?.map(escapeMarkdown)),
    ...list('Columns', node.columns?.map(renderColumn)),
    ...list(
      'Declares',
      node.members?.map(({ line, signature, name }) => `${line}: ${inlineCode(signature || name)}`),
    ),
    ...(passages.length > 0 ? ['', 'Written of it:', ...renderQuotations(passages)] : []),
    ...section('Used by', incoming),
    ...section('Uses', outgoing),
    ...renderBlindSpots(completeness),
  ].join('\n');
}

function detailsOf(index: ProjectIndex, target: Target): Details {
  if (target.kind === 'entry') {
    const { entry } = target;
    return { guards: entry.guards, middleware: isRoute(entry) ? entry.middleware : undefined };
  }
  if (target.kind === 'table') return { columns: target.table.columns };
  if (target.kind === 'column') return { columns: [target.column] };
  const symbol = target.kind === 'symbol' ? target.symbol : undefined;
  const { repo, path } = placeOf(target);
  const members = index
    .symbolsIn(fileKey(repo, path))
    .filter(({ parent, kind }) => parent === symbol?.qualifiedName && kind !== 'module')
    .map(({ id, name, kind, line, signature }) => ({ id, name, kind, line, signature }));
  return { signature: symbol?.signature, doc: symbol?.doc, endLine: symbol?.endLine, members };
}

function renderColumn({ name, type, primary, references }: Column): string {
  const notes = [type, primary && 'primary key', references && `→ ${references.table}`].filter(Boolean);
  return `${inlineCode(name)} ${escapeMarkdown(notes.join(', '))}`.trim();
}
