import * as vscode from 'vscode';
import { type Context, messageOf } from '../context';
import { literal } from '../text';
import { codeView } from './code';
import { dataView } from './data';
import { decisionsView } from './decisions';
import { impactView } from './impact';
import { knowledgeView } from './knowledge';
import { memoryView } from './memory';
import { projectView } from './project';
import { routesView } from './routes';
import { tasksView } from './tasks';
import { TreeProvider, type View } from './tree';

const VIEWS: View[] = [
  projectView,
  routesView,
  dataView,
  codeView,
  knowledgeView,
  decisionsView,
  tasksView,
  memoryView,
  impactView,
];

const providers = new Map<string, TreeProvider>();

export function refreshView(view: View): void {
  providers.get(view.id)?.refresh();
}

export function registerViews(context: Context): Map<string, TreeProvider> {
  for (const view of VIEWS) {
    const treeDataProvider = new TreeProvider(context, view);
    const tree = vscode.window.createTreeView(view.id, {
      treeDataProvider,
      showCollapseAll: true,
      manageCheckboxStateManually: true,
    });
    const subscription = context.server.onDidChangeState(({ problem }) => {
      treeDataProvider.refresh();
      tree.badge = view.badge?.(context);
      if (view === projectView) tree.message = problem;
    });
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
  return providers;
}
