import * as vscode from 'vscode';
import { type Context, messageOf } from '../context';
import { hasSavedLines, placeOf } from '../locations';
import { setting } from '../settings';
import type { Annotations } from './annotations';
import { definitionsAt } from './definitions';
import { lensesOf } from './lenses';
import { urlHoverAt } from './url-hover';

const NONE: Annotations = { routes: [], tables: [], requests: [] };
const FILES: vscode.DocumentSelector = { scheme: 'file' };

export function registerCodeFeatures({ server, log }: Context): vscode.Disposable[] {
  const lensesChanged = new vscode.EventEmitter<void>();

  async function annotationsOf(document: vscode.TextDocument, token: vscode.CancellationToken): Promise<Annotations> {
    const place = server.state.phase === 'ready' && placeOf(server, document.uri);
    if (!place) return NONE;
    try {
      return await server.run('annotations', place, { token });
    } catch (error) {
      if (!token.isCancellationRequested) log.warn(messageOf(error));
      return NONE;
    }
  }

  async function current(document: vscode.TextDocument, token: vscode.CancellationToken): Promise<Annotations> {
    return hasSavedLines(document) ? annotationsOf(document, token) : NONE;
  }

  return [
    lensesChanged,
    server.onDidChangeState(() => lensesChanged.fire()),
    vscode.workspace.onDidSaveTextDocument(() => lensesChanged.fire()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('aiContext') && lensesChanged.fire(),
    ),
    vscode.languages.registerCodeLensProvider(FILES, {
      onDidChangeCodeLenses: lensesChanged.event,
      provideCodeLenses: async (document, token) =>
        setting('codeLens') ? lensesOf(server, document.uri, await current(document, token)) : [],
    }),
    vscode.languages.registerHoverProvider(FILES, {
      provideHover: async (document, position, token) =>
        urlHoverAt(server, document, position, await current(document, token)),
    }),
    vscode.languages.registerDefinitionProvider(FILES, {
      provideDefinition: async (document, position, token) =>
        definitionsAt(server, document, position, await current(document, token)),
    }),
  ];
}
