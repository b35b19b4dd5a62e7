import * as vscode from 'vscode';

/** Opens the page that `dist/NAME.js` and `media/NAME.css` make. `body` holds no text of the project: that arrives as data. */
export function createPagePanel(
  extensionUri: vscode.Uri,
  name: string,
  title: string,
  column: vscode.ViewColumn,
  body = '',
): vscode.WebviewPanel {
  const localResourceRoots = ['dist', 'media'].map((folder) => vscode.Uri.joinPath(extensionUri, folder));
  const panel = vscode.window.createWebviewPanel(`aiContext.${name}`, title, column, {
    enableScripts: true,
    // What was typed or panned stays while another tab is in front.
    retainContextWhenHidden: true,
    localResourceRoots,
  });
  const { webview } = panel;
  const asset = (path: string): string => webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, path)).toString();
  const nonce = crypto.randomUUID();
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
    <link rel="stylesheet" href="${asset(`media/${name}.css`)}">
  </head>
  <body>${body}<script nonce="${nonce}" src="${asset(`dist/${name}.js`)}"></script></body>
</html>`;
  return panel;
}
