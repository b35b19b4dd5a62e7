import * as vscode from 'vscode';
import type { Context } from '../context';
import { openPlace } from '../locations';
import { createPagePanel } from '../page-panel';
import type { Diagram, PageMessage } from './model';

const MAX_NODES_BESIDE = 10;

const BODY = `<header>
  <h1></h1><p id="note"></p>
  <button id="zoom-out" aria-label="Zoom out">−</button><button id="zoom-in" aria-label="Zoom in">+</button><button id="fit">Fit</button>
</header>
<main><div id="canvas"></div></main>`;

/** Opens a diagram. Resolves to the number of nodes that the page drew, or to none if it is closed first. */
export function showDiagram({ extension, server, log }: Context, diagram: Diagram): Promise<number> {
  // Tables need the whole width, and so does a long flow.
  const isSmall = diagram.nodes.length <= MAX_NODES_BESIDE && diagram.nodes.every((node) => !node.rows);
  const column = isSmall && vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
  const panel = createPagePanel(extension.extensionUri, 'diagram', diagram.title, column, BODY);

  function open(position: number, row?: number): void {
    const node = diagram.nodes[position];
    const place = row === undefined ? node?.place : node?.rows?.[row]?.place;
    const viewColumn = panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    if (place) openPlace(server, place, { viewColumn }).catch((error) => log.error(error));
  }

  return new Promise((resolve) => {
    panel.onDidDispose(() => resolve(0));
    panel.webview.onDidReceiveMessage((message: PageMessage) => {
      // A hidden page is discarded, and says `ready` again when it returns.
      if (message.type === 'ready') void panel.webview.postMessage(diagram);
      else if (message.type === 'drawn') resolve(message.nodes);
      else open(message.node, message.row);
    });
  });
}
