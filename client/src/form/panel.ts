import * as vscode from 'vscode';
import { type Context, messageOf } from '../context';
import { inEditorTerms } from '../editor-terms';
import { createPagePanel } from '../page-panel';
import type { Field, Form, FromPage, ToPage, Values } from './model';

/** Shows a form until `submit` succeeds. What that throws is shown in the form, so nothing that was typed is lost. */
export function showForm({ extension }: Context, form: Form, submit: (values: Values) => Promise<unknown>): void {
  const column = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
  const panel = createPagePanel(extension.extensionUri, 'form', form.title, column);
  const send = (message: ToPage): void => void panel.webview.postMessage(message);
  panel.webview.onDidReceiveMessage(async (message: FromPage) => {
    if (message.type === 'ready') return send({ type: 'form', form });
    try {
      if (message.type === 'submit') await submit(message.values);
      panel.dispose();
    } catch (error) {
      send({ type: 'problem', problem: inEditorTerms(messageOf(error)) });
    }
  });
}

export function linesOf(value = ''): string[] {
  return value
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

export function evidenceField(targets: readonly string[]): Field {
  const hint = 'One on each line: a file, path#Symbol, path:12-20, GET /path or table:NAME.';
  return { name: 'evidence', label: 'Evidence', hint, kind: 'list', value: targets.join('\n'), required: true };
}
