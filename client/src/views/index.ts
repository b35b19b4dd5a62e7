import * as vscode from 'vscode';
import type { Context } from '../context';
import { codeView } from './code';
import { dataView } from './data';
import { decisionsView } from './decisions';
import { impactView } from './impact';
import { knowledgeView } from './knowledge';
import { projectView } from './project';
import { routesView } from './routes';
import { TreeProvider, type View } from './tree';

const VIEWS: View[] = [projectView, routesView, dataView, codeView, knowledgeView, decisionsView, impactView];

const providers = new Map<string, TreeProvider>();

export function refreshView(view: View): void {
  providers.get(view.id)?.refresh();
}

export function registerViews(context: Context): Map<string, TreeProvider> {
  for (const view of VIEWS) {
    const treeDataProvider = new TreeProvider(context, view);
    const tree = vscode.window.createTreeView(view.id, { treeDataProvider, showCollapseAll: true });
    const subscription = context.server.onDidChangeState(({ problem }) => {
      treeDataProvider.refresh();
      tree.badge = view.badge?.(context);
      if (view === projectView) tree.message = problem;
    });
    context.extension.subscriptions.push(tree, subscription);
    providers.set(view.id, treeDataProvider);
  }
  return providers;
}
