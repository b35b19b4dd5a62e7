import * as vscode from 'vscode';
import type { Context } from '../context';
import type { RunOptions } from '../server';

export interface Command {
  /** As in `package.json`. */
  id: `aiContext.${string}`;
  /** An error that it throws is shown to the user. */
  run(context: Context, ...args: never[]): unknown;
}

/** For work that may take long enough to be worth cancelling. */
export async function withCancellableProgress<T>(title: string, job: (options: RunOptions) => Promise<T>): Promise<T> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (progress, token) =>
      // The view shows it too, as notifications may be turned off.
      vscode.window.withProgress({ location: { viewId: 'aiContext.map' } }, () =>
        job({ token, onProgress: (message) => progress.report({ message }) }),
      ),
  );
}

/** For short work: a spinner in the status bar. */
export async function withQuietProgress<T>(title: string, job: () => Promise<T>): Promise<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, job);
}
