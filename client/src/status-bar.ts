import * as vscode from 'vscode';
import type { Context } from './context';
import type { Server } from './server';
import { count } from './text';
import { errorCount } from './views/changes';

interface Look {
  text: string;
  tooltip: string;
  command: string;
}

function lookOf({ state, review }: Server, activity?: string): Look | undefined {
  const { phase, problem, staleCount, isEmpty } = state;
  if (activity) return { text: '$(sync~spin) AI Context', tooltip: activity, command: 'aiContext.showLog' };
  if (phase === 'failed') return { text: '$(error) AI Context', tooltip: problem ?? '', command: 'aiContext.doctor' };
  if (phase === 'stopped') {
    return {
      text: '$(error) AI Context',
      tooltip: 'The server has stopped. Restart it.',
      command: 'aiContext.restart',
    };
  }
  if (phase !== 'ready') return undefined;
  if (isEmpty) {
    const tooltip = 'The index holds no code. It may be ignored by git, or excluded in ai-context.yaml.';
    return { text: '$(circle-slash) AI Context: no code', tooltip, command: 'aiContext.doctor' };
  }
  const errors = errorCount(review);
  if (errors > 0) {
    const tooltip = 'Your changes break something.';
    return { text: `$(error) AI Context: ${errors} broken`, tooltip, command: 'aiContext.changes.focus' };
  }
  if (staleCount === 0) {
    return {
      text: '$(check) AI Context',
      tooltip: 'The index is fresh. Go to a route, a job or a table.',
      command: 'aiContext.goTo',
    };
  }
  return {
    text: `$(warning) AI Context: ${staleCount} stale`,
    tooltip: `The code behind ${count(staleCount, 'claim')} has changed.`,
    command: 'aiContext.knowledge.focus',
  };
}

/** Hidden in projects that do not use the extension. */
export function registerStatusBar({ server }: Context): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem('aiContext.status', vscode.StatusBarAlignment.Left);
  item.name = 'AI Context';
  let activity: string | undefined;
  function update(): void {
    const look = lookOf(server, activity);
    if (look) Object.assign(item, look).show();
    else item.hide();
  }
  return [
    item,
    server.onDidChangeState(update),
    server.onDidReview(update),
    server.onActivity((message) => {
      activity = message;
      update();
    }),
  ];
}
