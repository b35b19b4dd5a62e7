import * as z from 'zod';
import { blindSpotsOfUsers } from '../../coverage/answer-spots';
import { completenessOf } from '../../coverage/blind-spot';
import { placeOf, type Target } from '../../graph/questions/target';
import { sortedUses, type Use, useOf } from '../../graph/questions/uses';
import type { SymbolNode } from '../../model/graph';
import { fileKey } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { type Column, isRoute } from '../../model/surface';
import { codeBlock, escapeMarkdown, inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';
import { renderBlindSpots } from './answers/blind-spots';
import { type Page, pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { askAbout, targetField, unresolvedAbout } from './answers/targets';
import { renderUses } from './answers/uses';

interface Details {
  signature?: string;
  doc?: string;
  endLine?: number;
  members?: Pick<SymbolNode, 'id' | 'name' | 'kind' | 'line' | 'signature'>[];
  guards?: string[];
  middleware?: string[];
  columns?: Column[];
}

export const show = defineOperation({
  description: 'Show a symbol, file, entry or table: its signature, and its edges both ways.',
  input: z.object({ target: targetField, ...pagingFields }),
  command: { positionals: ['target'], example: 'ai-context show "GET /api/users/{id}"' },
  async run(session, { target: written, ...paging }, call) {
    const { graph, text, target: asked, nodes: all, name } = await askAbout(session, written, call);
    const symbol = asked.kind === 'lines' ? graph.index.symbol(all[0] ?? '') : undefined;
    const target: Target = symbol ? { kind: 'symbol', symbol } : asked;
    const [id = ''] = all;
    const outgoing = graph.outgoing(id).map((edge) => useOf(graph, edge, 'to'));
    return {
      target: name,
      node: { ...graph.node(id), ...placeOf(target), id, ...detailsOf(graph.index, target) },
      incoming: pageOf(sortedUses(graph.incoming(id).map((edge) => useOf(graph, edge, 'from'))), paging),
      outgoing: pageOf(sortedUses(outgoing), paging),
      unresolved: unresolvedAbout(graph, [id]),
      ...completenessOf(blindSpotsOfUsers(text, graph, [id])),
    };
  },
  render({ target, node, incoming, outgoing, ...completeness }) {
    const section = (title: string, page: Page<Use>): string[] =>
      page.total ? ['', `${title}:`, ...renderUses(page.items), ...pageNote(page)] : [];
    const list = (title: string, lines: string[] | undefined): string[] =>
      lines?.length ? ['', `${title}:`, ...lines.map((line) => `- ${line}`)] : [];
    return [
      `${inlineCode(target)}: ${node.kind} at ${placeWriter([])(node)}`,
      ...(node.signature ? [codeBlock(node.signature)] : []),
      ...(node.doc ? [escapeMarkdown(node.doc)] : []),
      ...list('Guards', node.guards?.map(escapeMarkdown)),
      ...list('Middleware', node.middleware?.map(escapeMarkdown)),
      ...list('Columns', node.columns?.map(renderColumn)),
      ...list(
        'Declares',
        node.members?.map(({ line, signature, name }) => `${line}: ${inlineCode(signature || name)}`),
      ),
      ...section('Used by', incoming),
      ...section('Uses', outgoing),
      ...renderBlindSpots(completeness),
    ].join('\n');
  },
});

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
