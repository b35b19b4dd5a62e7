import * as vscode from 'vscode';
import type { Context } from '../context';
import { openPlace } from '../locations';
import { createPagePanel } from '../page-panel';
import type { Diagram, PageMessage } from './model';

const MAX_NODES_BESIDE = 10;

const BODY = `<header>
  <h1></h1><p id="note"></p>
<input type="search" placeholder="Find" aria-label="Find in the diagram"><span id="matches" class="detail"></span>
  <button id="zoom-out" aria-label="Zoom out">−</button><button id="zoom-in" aria-label="Zoom in">+</button><button id="fit">Fit</button>
</header>
<main><div id="canvas"></div></main>`;

/** The one tab, and what it shows. `onDrawn` waits for the page. */
let shown: { panel: vscode.WebviewPanel; diagram: Diagram; onDrawn: (nodes: number) => void } | undefined;

/** Shows a diagram. Resolves to the number of nodes that the page drew, or to none if it is closed first. */
export function showDiagram(context: Context, diagram: Diagram): Promise<number> {
  return new Promise((onDrawn) => {
    const before = shown;
    before?.onDrawn(0);
    const panel = before?.panel ?? createPanel(context, diagram);
    shown = { panel, diagram, onDrawn };
    if (!before) return;
    panel.title = diagram.title;
    panel.reveal();
    void panel.webview.postMessage(diagram);
  });
}

function createPanel({ extension, server, log }: Context, first: Diagram): vscode.WebviewPanel {
  // Tables need the whole width, and so does a long flow.
  const isSmall = first.nodes.length <= MAX_NODES_BESIDE && first.nodes.every((node) => !node.rows);
  const column = isSmall && vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
  const panel = createPagePanel(extension.extensionUri, 'diagram', first.title, column, BODY);

  function open(position: number, row?: number): void {
    const node = shown?.diagram.nodes[position];
    const place = row === undefined ? node?.place : node?.rows?.[row]?.place;
    const viewColumn = panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    if (place) openPlace(server, place, { viewColumn }).catch((error) => log.error(error));
  }

  panel.onDidDispose(() => {
    shown?.onDrawn(0);
    shown = undefined;
  });
  panel.webview.onDidReceiveMessage((message: PageMessage) => {
    if (message.type === 'ready') void panel.webview.postMessage(shown?.diagram);
    else if (message.type === 'drawn') shown?.onDrawn(message.nodes);
    else open(message.node, message.row);
  });
  return panel;
}
