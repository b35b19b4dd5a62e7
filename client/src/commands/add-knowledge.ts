import * as vscode from 'vscode';
import type { Command } from './command';
import { subjectOf, type TargetArgument } from './target';

export const addKnowledge: Command = {
  id: 'aiContext.addKnowledge',
  async run(context, argument: TargetArgument, givenClaim?: string) {
    const { target, name } = await subjectOf(context, argument);
    const claim =
      typeof givenClaim === 'string'
        ? givenClaim
        : await vscode.window.showInputBox({
            title: `Record knowledge about ${name}`,
            prompt: 'One claim. It is marked stale when this code changes.',
            ignoreFocusOut: true,
          });
    return claim?.trim() ? context.server.run('knowledge.add', { claim, evidence: [target] }) : undefined;
  },
};
