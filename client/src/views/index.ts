import * as vscode from 'vscode';
import { type Context, messageOf } from '../context';
import { inEditorTerms } from '../editor-terms';
import { literal } from '../text';
import { changesView } from './changes';
import { impactView } from './impact';
import { knowledgeView } from './knowledge';
import { mapView } from './map';
import { tasksView } from './tasks';
import { TreeProvider, type View } from './tree';

const VIEWS: View[] = [mapView, changesView, knowledgeView, tasksView, impactView];

const refreshers = new Map<View, () => void>();

export function refreshView(view: View): void {
  refreshers.get(view)?.();
}

export function registerViews(context: Context): Map<string, TreeProvider> {
  const providers = new Map<string, TreeProvider>();
  for (const view of VIEWS) {
    const treeDataProvider = new TreeProvider(context, view);
    const tree = vscode.window.createTreeView(view.id, {
      treeDataProvider,
      showCollapseAll: true,
      manageCheckboxStateManually: true,
    });
    const refresh = (): void => {
      const { problem } = context.server.state;
      treeDataProvider.refresh();
      tree.badge = view.badge?.(context);
      tree.description = view.description?.(context);
      if (view === mapView) tree.message = problem && inEditorTerms(problem);
    };
    refreshers.set(view, refresh);
    const subscription = context.server.onDidChangeState(refresh);
    const checks = tree.onDidChangeCheckboxState(({ items }) => {
      for (const [{ checkbox }, state] of items) {
        checkbox?.set(state === vscode.TreeItemCheckboxState.Checked).catch((error: unknown) => {
          treeDataProvider.refresh();
          void vscode.window.showErrorMessage(literal(messageOf(error)));
        });
      }
    });
    context.extension.subscriptions.push(tree, subscription, checks);
    providers.set(view.id, treeDataProvider);
  }
  context.extension.subscriptions.push(context.server.onDidReview(() => refreshView(changesView)));
  return providers;
}
