import * as vscode from 'vscode';
import { refreshView } from '../views';
import { impactView, setImpactSubject } from '../views/impact';
import type { Command } from './command';
import { subjectOf, type TargetArgument } from './target';

export const showImpact: Command = {
  id: 'aiContext.showImpact',
  async run(context, argument: TargetArgument) {
    setImpactSubject(await subjectOf(context, argument));
    await vscode.commands.executeCommand('setContext', 'aiContext.hasImpact', true);
    refreshView(impactView);
    await vscode.commands.executeCommand(`${impactView.id}.focus`);
  },
};
