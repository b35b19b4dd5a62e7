import * as vscode from 'vscode';
import type { InputOf } from '../../../server/src/engine/operations';
import { type Command, withCancellableProgress, withQuietProgress } from '../commands/command';
import { messageOf } from '../context';
import { inEditorTerms } from '../editor-terms';
import type { Field } from '../form/model';
import { evidenceField, linesOf, showForm } from '../form/panel';
import { showReport } from '../reports';
import { literal } from '../text';
import { refreshView } from '../views';
import { knowledgeView } from '../views/knowledge';
import type { TreeNode } from '../views/tree';

const MOST_CHARACTERS = 200_000;

const importMemory: Command = {
  id: 'aiContext.importMemory',
  async run({ server }) {
    const report = await withCancellableProgress('Importing conversations', (options) =>
      server.run('memory.import', {}, options),
    );
    refreshView(knowledgeView);
    const [problem] = report.problems;
    if (problem) void vscode.window.showWarningMessage(literal(problem));
    vscode.window.setStatusBarMessage(`$(history) Messages imported: ${report.messages}`, 5000);
    return report;
  },
};

const readMemory: Command = {
  id: 'aiContext.readMemory',
  async run({ server }, id: string) {
    const { markdown } = await server.render('memory.read', { id, maxChars: MOST_CHARACTERS });
    await showReport('Conversation', markdown);
  },
};

const searchMemory: Command = {
  id: 'aiContext.searchMemory',
  async run({ server }) {
    const text = await vscode.window.showInputBox({ title: 'Search Memory', prompt: 'What was said to any agent?' });
    if (!text?.trim()) return;
    const { items, servedBy } = await withQuietProgress('Searching memory', () =>
      server.run('memory.search', { text, limit: 30 }),
    );
    const choices = items.map((it) => ({
      id: it.id,
      label: literal(it.title),
      description: `${it.agent} · ${it.date.slice(0, 10)}${it.stale ? ' · code changed since' : ''}`,
      detail: literal(it.text.replace(/\s+/g, ' ')),
    }));
    const placeHolder = items.length ? `Served by ${servedBy}` : 'Nothing in memory matches';
    const chosen = await vscode.window.showQuickPick(choices, { placeHolder, matchOnDetail: true });
    if (chosen) await vscode.commands.executeCommand(readMemory.id, chosen.id);
  },
};

const promoteMemory: Command = {
  id: 'aiContext.promoteMemory',
  async run(context, { key: id = '', label }: TreeNode) {
    const promote = async (input: Omit<InputOf<'memory.promote'>, 'id'>): Promise<void> => {
      const record = await context.server.run('memory.promote', { id, ...input });
      const { markdown } = await context.server.render(record.as === 'decision' ? 'decision.list' : 'knowledge.list', {
        id: record.id,
      });
      await showReport('Recorded', markdown);
    };
    try {
      await promote({});
    } catch (error) {
      // It lacks evidence, or looks outdated. The remedy that the engine names is the form itself.
      const problem = messageOf(error).replace(/[^.]*--(evidence|text)\.$/, '');
      const fields: Field[] = [
        { name: 'text', label: 'What holds', kind: 'text', value: label, required: true },
        evidenceField([]),
      ];
      showForm(
        context,
        { title: 'Promote to a Record', action: 'Record', fields, problem: inEditorTerms(problem) },
        ({ text, evidence }) => promote({ text, evidence: linesOf(evidence) }),
      );
    }
  },
};

const forgetMemory: Command = {
  id: 'aiContext.forgetMemory',
  async run({ server }, { key = '', label }: TreeNode) {
    const detail = `${label}\n\nNo later import brings it back. The agent's own log is left alone.`;
    if (!(await vscode.window.showWarningMessage('Forget this for good?', { modal: true, detail }, 'Forget'))) return;
    await server.run('memory.forget', { ids: [key] });
    refreshView(knowledgeView);
  },
};

export const MEMORY_COMMANDS: Command[] = [importMemory, readMemory, searchMemory, promoteMemory, forgetMemory];
