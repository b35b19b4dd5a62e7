import * as vscode from 'vscode';
import { describePlace, linkTo } from '../locations';
import type { Server } from '../server';
import { markdownText, readableName } from '../text';
import type { Annotations } from './annotations';
import { requestAt } from './url-literal';

const MAX_ROUTES = 3;

/** On the URL in a client's call: each route that it reaches, with its handler, guards and tables. */
export async function urlHoverAt(
  server: Server,
  document: vscode.TextDocument,
  { line, character }: vscode.Position,
  { requests }: Annotations,
): Promise<vscode.Hover | undefined> {
  const found = requestAt(requests, line + 1, document.lineAt(line).text, character);
  if (!found) return undefined;
  const routes = found.requests.flatMap((request) => request.routes).slice(0, MAX_ROUTES);
  const described = await Promise.all(routes.map((route) => describeRoute(server, route)));
  const none = new vscode.MarkdownString(
    '$(globe) No known route answers this. Not Seen, in the Map view, lists what is not read.',
    true,
  );
  return new vscode.Hover(
    described.length > 0 ? described : none,
    new vscode.Range(line, found.start, line, found.end),
  );
}

async function describeRoute(
  server: Server,
  { id, name, guards }: Annotations['requests'][number]['routes'][number],
): Promise<vscode.MarkdownString> {
  const { groups } = await server.run('links', { id });
  const itemsOf = (kind: string): (typeof groups)[number]['items'] =>
    groups.find((it) => it.kind === kind)?.items ?? [];
  const tables = itemsOf('tables').map((it) => `${it.access?.map((access) => `${access}s`).join(' and ')} ${it.name}`);
  const handlers = itemsOf('handler').map((it) =>
    linkTo(server, it, `${readableName(it.name)}, ${describePlace(server, it)}`),
  );
  const lines = [
    `$(globe) **${markdownText(name)}**\n`,
    `- Handler: ${handlers.join(', ') || 'not known'}`,
    `- Guards: ${markdownText(guards.join(', ')) || 'none known'}`,
    `- Tables: ${markdownText(tables.join(', ')) || 'none known'}`,
  ];
  return new vscode.MarkdownString(lines.join('\n'), true);
}
