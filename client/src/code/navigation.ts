import * as vscode from 'vscode';
import type { OutputOf } from '../../../server/src/engine/operations';
import type { Location } from '../../../server/src/model/ids';
import type { Context } from '../context';
import { describePlace, editorLocation, hasSavedLines, placeOf } from '../locations';
import type { Server } from '../server';
import { setting } from '../settings';
import { readableName } from '../text';

const MAX_WORKSPACE_SYMBOLS = 100;
const LINKED = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'python', 'vue', 'svelte', 'astro'];

/** The editor hands an item back to ask for its callers. */
class HierarchyItem extends vscode.CallHierarchyItem {
  constructor(
    server: Server,
    readonly node: Location & { id: string; name: string },
    detail: string,
  ) {
    const { uri, range } = editorLocation(server, node);
    const kind = node.id.includes('#')
      ? vscode.SymbolKind.Function
      : node.id.startsWith('table:')
        ? vscode.SymbolKind.Struct
        : vscode.SymbolKind.Event;
    super(kind, readableName(node.name), detail, uri, range, range);
  }
}

async function namedAt(
  server: Server,
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<OutputOf<'locate'>['named']> {
  const place = server.state.phase === 'ready' && hasSavedLines(document) && placeOf(server, document.uri);
  const range = document.getWordRangeAtPosition(position);
  if (!place || !range) return undefined;
  // Most often a failure means that the file is not indexed.
  const located = await server
    .run('locate', { ...place, line: position.line + 1, word: document.getText(range) })
    .catch(() => undefined);
  return located?.named;
}

function hierarchyOf(server: Server): vscode.CallHierarchyProvider {
  const around = async (
    item: vscode.CallHierarchyItem,
    direction: 'in' | 'out',
  ): Promise<[HierarchyItem, vscode.Range[]][]> => {
    const { items } = await server.run('neighbours', { target: (item as HierarchyItem).node.id, direction });
    return items.map((it) => {
      const detail = [it.through && `via ${it.through}`, it.isInferred && 'inferred', describePlace(server, it)]
        .filter(Boolean)
        .join(' · ');
      return [new HierarchyItem(server, it, detail), it.sites.map((site) => editorLocation(server, site).range)];
    });
  };
  return {
    async prepareCallHierarchy(document, position) {
      const named = await namedAt(server, document, position);
      return named && new HierarchyItem(server, named, describePlace(server, named));
    },
    provideCallHierarchyIncomingCalls: async (item) =>
      (await around(item, 'in')).map((it) => new vscode.CallHierarchyIncomingCall(...it)),
    provideCallHierarchyOutgoingCalls: async (item) =>
      (await around(item, 'out')).map((it) => new vscode.CallHierarchyOutgoingCall(...it)),
  };
}

/** The editor asks only one provider for a call hierarchy, so ours stands in for the language's only while there is an index. */
function registerHierarchy(server: Server): vscode.Disposable[] {
  let registration: vscode.Disposable | undefined;
  const update = (): void => {
    const isWanted = server.state.phase === 'ready' && setting('callHierarchy');
    if (isWanted === (registration !== undefined)) return;
    registration?.dispose();
    const files = [
      ...LINKED.map((language) => ({ scheme: 'file', language })),
      { scheme: 'file', pattern: '**/*.{prisma,sql}' },
    ];
    registration = isWanted ? vscode.languages.registerCallHierarchyProvider(files, hierarchyOf(server)) : undefined;
  };
  return [
    server.onDidChangeState(update),
    vscode.workspace.onDidChangeConfiguration(update),
    { dispose: () => registration?.dispose() },
  ];
}

/** The usual keys, across layers. */
export function registerNavigation({ server }: Context): vscode.Disposable[] {
  return [
    ...registerHierarchy(server),
    vscode.languages.registerReferenceProvider(
      { scheme: 'file' },
      {
        // Plain calls are the language's own to list.
        async provideReferences(document, position) {
          const named = await namedAt(server, document, position);
          const { items = [] } = named ? await server.run('neighbours', { target: named.id, direction: 'in' }) : {};
          return items
            .filter((it) => it.crossesLayers)
            .flatMap(({ sites }) => sites.map((site) => editorLocation(server, site)));
        },
      },
    ),
    vscode.languages.registerWorkspaceSymbolProvider({
      async provideWorkspaceSymbols(text, token) {
        if (server.state.phase !== 'ready' || !text.trim()) return [];
        const { items } = await server.run('find', { text, limit: MAX_WORKSPACE_SYMBOLS }, { token });
        const { Struct, Field, Event } = vscode.SymbolKind;
        const kindOf = (kind: string): vscode.SymbolKind =>
          kind === 'table' ? Struct : kind === 'column' ? Field : Event;
        return items.map(
          (it) => new vscode.SymbolInformation(it.name, kindOf(it.kind), it.kind, editorLocation(server, it)),
        );
      },
    }),
  ];
}
