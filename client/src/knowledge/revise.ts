import * as vscode from 'vscode';
import type { Command } from '../commands/command';
import type { Context } from '../context';
import { readOnlyDocument, showReport } from '../reports';
import { literal } from '../text';
import type { TreeNode } from '../views/tree';

/** A quick fix passes an id, a view's menu its row, and the palette nothing. */
type RecordArgument = string | TreeNode | undefined;

async function idOf({ server }: Context, argument: RecordArgument): Promise<string | undefined> {
  if (argument) return typeof argument === 'string' ? argument : argument.key;
  const { items } = await server.run('knowledge.list', {});
  const choices = items
    .filter(({ source, status }) => (source === 'private' || source === 'shared') && status !== 'SUPERSEDED')
    .sort((a, b) => Number(b.status === 'STALE') - Number(a.status === 'STALE'))
    .map(({ id, claim, status }) => ({ id, label: literal(claim), description: status.toLowerCase() }));
  const placeHolder = choices.length > 0 ? 'Which claim?' : 'Nothing is recorded yet.';
  return (await vscode.window.showQuickPick(choices, { placeHolder }))?.id;
}

function recordCommand(
  name: string,
  run: (context: Context, id: string, text: string | undefined) => Promise<unknown>,
): Command {
  return {
    id: `aiContext.${name}`,
    async run(context, argument: RecordArgument, text?: unknown) {
      const id = await idOf(context, argument);
      return id && run(context, id, typeof text === 'string' ? text : undefined);
    },
  };
}

export const showKnowledgeDiff = recordCommand('showKnowledgeDiff', async ({ server }, id) => {
  const { items } = await server.run('knowledge.diff', { id });
  const stale = items.filter((it) => it.stale);
  for (const [at, { target, path, commit, before, after }] of (stale.length > 0 ? stale : items).entries()) {
    if (before === undefined) throw new Error(`Neither the record nor git has ${target} as it was checked.`);
    const [left, right] = [
      readOnlyDocument(`/${id}/${at}/checked/${path}`, before),
      readOnlyDocument(`/${id}/${at}/now/${path}`, after),
    ];
    const title = `${target} (${commit?.slice(0, 7) ?? 'checked'} ↔ now)`;
    await vscode.commands.executeCommand('vscode.diff', left, right, title, { preview: stale.length === 1 });
  }
});

export const confirmKnowledge = recordCommand('confirmKnowledge', ({ server }, id) =>
  server.run('knowledge.confirm', { id }),
);

export const retireKnowledge = recordCommand('retireKnowledge', ({ server }, id) =>
  server.run('knowledge.retire', { id }),
);

export const editKnowledge = recordCommand('editKnowledge', async ({ server }, id, given) => {
  const value = (await server.run('knowledge.list', { id })).items[0]?.claim;
  const prompt = 'The claim, as it holds for the code now.';
  const claim =
    given ?? (await vscode.window.showInputBox({ title: 'Edit knowledge', prompt, value, ignoreFocusOut: true }));
  return claim?.trim() ? server.run('knowledge.edit', { id, claim }) : undefined;
});

export const showDecision = recordCommand('showDecision', async ({ server }, id) =>
  showReport(`Decision ${id}`, (await server.render('decision.list', { id })).markdown),
);
