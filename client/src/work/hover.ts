import * as vscode from 'vscode';
import type { Context } from '../context';
import { placeOf } from '../locations';
import { markdownText } from '../text';

const MAX_OF_EACH = 3;

/** On the name in a declaration: why that symbol changed. */
export function registerHistoryHover({ server }: Context): vscode.Disposable[] {
  const provider: vscode.HoverProvider = {
    async provideHover(document, position, token) {
      const place = server.state.phase === 'ready' && !document.isDirty ? placeOf(server, document.uri) : undefined;
      const range = document.getWordRangeAtPosition(position);
      if (!place || !range) return undefined;
      const input = { target: `${place.repo}:${place.path}:${position.line + 1}`, limit: MAX_OF_EACH };
      // Git is only asked once the word is known to be a symbol's own name. A file that is not indexed has no history.
      const quick = await server.run('why', { ...input, commits: false }, { token }).catch(() => undefined);
      if (quick?.symbol !== document.getText(range)) return undefined;
      const { reasons, commits } = await server.run('why', input, { token });
      const lines = [
        ...reasons.map(({ at, reason }) => `${at.slice(0, 10)}: ${reason}`),
        ...commits.map(({ hash, date, subject }) => `${date.slice(0, 10)}, ${hash.slice(0, 7)}: ${subject}`),
      ];
      const text = new vscode.MarkdownString('$(history) **Why it changed**\n', true);
      for (const line of lines) text.appendMarkdown(`\n- ${markdownText(line)}`);
      return lines.length > 0 ? new vscode.Hover(text, range) : undefined;
    },
  };
  return [vscode.languages.registerHoverProvider({ scheme: 'file' }, provider)];
}
