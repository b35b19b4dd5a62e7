import * as vscode from 'vscode';
import type { Context } from '../context';
import { openPlace } from '../locations';
import type { Diagram, PageMessage } from './model';

const MAX_NODES_BESIDE = 10;

/** The page holds no text of the project: that arrives as data, and is set as text. */
function pageHtml(webview: vscode.Webview, extensionUri: vscode.Uri): string {
  const asset = (path: string): string => webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, path)).toString();
  const nonce = crypto.randomUUID();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
    <link rel="stylesheet" href="${asset('media/diagram.css')}">
  </head>
  <body>
    <header>
      <h1></h1><p id="note"></p>
      <button id="zoom-out" aria-label="Zoom out">−</button><button id="zoom-in" aria-label="Zoom in">+</button><button id="fit">Fit</button>
    </header>
    <main><div id="canvas"></div></main>
    <script nonce="${nonce}" src="${asset('dist/diagram.js')}"></script>
  </body>
</html>`;
}

/** Opens a diagram. Resolves to the number of nodes that the page drew, or to none if it is closed first. */
export function showDiagram({ extension, server, log }: Context, diagram: Diagram): Promise<number> {
  const { extensionUri } = extension;
  const localResourceRoots = ['dist', 'media'].map((folder) => vscode.Uri.joinPath(extensionUri, folder));
  // Tables need the whole width, and so does a long flow.
  const isSmall = diagram.nodes.length <= MAX_NODES_BESIDE && diagram.nodes.every((node) => !node.rows);
  const column = isSmall && vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
  const panel = vscode.window.createWebviewPanel('aiContext.diagram', diagram.title, column, {
    enableScripts: true,
    localResourceRoots,
  });
  panel.webview.html = pageHtml(panel.webview, extensionUri);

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
