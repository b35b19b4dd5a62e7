import * as vscode from 'vscode';
import type { Context } from './context';
import type { ProjectState } from './server';
import { count } from './text';

interface Look {
  text: string;
  tooltip: string;
  command: string;
}

function lookOf({ phase, problem, staleCount }: ProjectState, activity?: string): Look | undefined {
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
  if (staleCount === 0) {
    return {
      text: '$(check) AI Context',
      tooltip: 'The index is fresh. Find context.',
      command: 'aiContext.findContext',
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
    const look = lookOf(server.state, activity);
    if (look) Object.assign(item, look).show();
    else item.hide();
  }
  return [
    item,
    server.onDidChangeState(update),
    server.onActivity((message) => {
      activity = message;
      update();
    }),
  ];
}
