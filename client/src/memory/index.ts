import * as vscode from 'vscode';
import { type Command, withCancellableProgress, withQuietProgress } from '../commands/command';
import { showReport } from '../reports';
import { literal } from '../text';
import { refreshView } from '../views';
import { memoryView } from '../views/memory';
import type { TreeNode } from '../views/tree';

const MOST_CHARACTERS = 200_000;

const importMemory: Command = {
  id: 'aiContext.importMemory',
  async run({ server }) {
    const report = await withCancellableProgress('Importing conversations', (options) =>
      server.run('memory.import', {}, options),
    );
    refreshView(memoryView);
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
    await showReport(`Memory ${id}`, markdown);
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
  async run({ server }, { key = '' }: TreeNode) {
    const { id } = await server.run('memory.promote', { id: key });
    vscode.window.setStatusBarMessage(`$(pass) Recorded ${id}`, 5000);
  },
};

const forgetMemory: Command = {
  id: 'aiContext.forgetMemory',
  async run({ server }, { key = '', label }: TreeNode) {
    const detail = `${label}\n\nNo later import brings it back. The agent's own log is left alone.`;
    if (!(await vscode.window.showWarningMessage('Forget this for good?', { modal: true, detail }, 'Forget'))) return;
    await server.run('memory.forget', { ids: [key] });
    refreshView(memoryView);
  },
};

export const MEMORY_COMMANDS: Command[] = [importMemory, readMemory, searchMemory, promoteMemory, forgetMemory];
