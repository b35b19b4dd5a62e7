import * as vscode from 'vscode';
import type { Category } from '../../../server/src/model/knowledge';
import type { Command } from '../commands/command';
import type { Context } from '../context';
import { linesOf, showForm } from '../form/panel';
import { readOnlyDocument, showReport } from '../reports';
import { literal } from '../text';
import type { TreeNode } from '../views/tree';
import { claimFields, evidenceOf, evidenceTargets } from './record';

const MESSAGE_MS = 5000;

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
    // As plain text: a language's own checker would take the excerpts for files, and report errors in them.
    const [left, right] = [
      readOnlyDocument(`/${id}/${at}/checked/${path}.txt`, before),
      readOnlyDocument(`/${id}/${at}/now/${path}.txt`, after),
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

export const editKnowledge = recordCommand('editKnowledge', async (context, id, given) => {
  const { server } = context;
  if (given !== undefined) return server.run('knowledge.edit', { id, claim: given });
  const [entry] = (await server.run('knowledge.list', { id })).items;
  const fields = entry ? claimFields(entry, evidenceTargets(context, entry)) : [];
  return showForm(context, { title: 'Edit Knowledge', action: 'Save', fields }, ({ claim, evidence, category }) =>
    server.run('knowledge.edit', { id, claim, evidence: linesOf(evidence), category: category as Category }),
  );
});

export const useAsEvidence = recordCommand('useAsEvidence', async (context, id) => {
  const { target, name } = await evidenceOf(context, undefined);
  await context.server.run('knowledge.confirm', { id, evidence: [target] });
  vscode.window.setStatusBarMessage(`It now rests on ${literal(name)}`, MESSAGE_MS);
});

export const acceptSuggestion = recordCommand('acceptSuggestion', ({ server }, id) =>
  server.run('knowledge.accept', { ids: [id] }),
);

export const dismissSuggestion = recordCommand('dismissSuggestion', ({ server }, id) =>
  server.run('knowledge.dismiss', { ids: [id] }),
);

export const showDecision = recordCommand('showDecision', async ({ server }, id) =>
  showReport('Decision', (await server.render('decision.list', { id })).markdown),
);
