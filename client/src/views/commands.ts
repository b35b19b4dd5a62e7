import * as vscode from 'vscode';
import type { Command } from '../commands/command';
import type { Server } from '../server';
import { REVIEW_BASE } from '../settings';
import { filters } from './filters';
import { refreshView } from './index';
import { knowledgeView } from './knowledge';
import { mapView } from './map';

/** Views of earlier releases are now sections of these. Their commands still lead there. */
const MERGED_VIEWS = {
  project: 'map',
  routes: 'map',
  data: 'map',
  code: 'map',
  decisions: 'knowledge',
  memory: 'knowledge',
};

async function setFilters(changes: Partial<typeof filters>): Promise<void> {
  Object.assign(filters, changes);
  await vscode.commands.executeCommand(
    'setContext',
    'aiContext.mapIsFiltered',
    filters.map !== '' || filters.unguarded || filters.uncalled,
  );
  await vscode.commands.executeCommand('setContext', 'aiContext.knowledgeIsFiltered', filters.knowledge !== '');
  for (const view of [mapView, knowledgeView]) refreshView(view);
}

/** The view follows each key. */
function filterCommand(id: Command['id'], name: 'map' | 'knowledge', placeholder: string): Command {
  return {
    id,
    async run(_context, given?: unknown) {
      if (typeof given === 'string') return setFilters({ [name]: given });
      const box = Object.assign(vscode.window.createInputBox(), { placeholder, value: filters[name] });
      box.onDidChangeValue((value) => setFilters({ [name]: value.trim() }));
      box.onDidAccept(() => box.hide());
      box.onDidHide(() => box.dispose());
      box.show();
    },
  };
}

const chooseBase: Command = {
  id: 'aiContext.chooseReviewBase',
  async run({ server, extension }, given?: unknown) {
    const base = typeof given === 'string' ? given : await pickBase(server);
    if (base === undefined) return;
    await extension.workspaceState.update(REVIEW_BASE, base === 'HEAD' ? undefined : base);
    server.sendSettings();
  },
};

async function pickBase(server: Server): Promise<string | undefined> {
  const { items } = await server.run('branches', {});
  const uncommitted = { label: 'HEAD', description: 'only what is not committed' };
  const choices = [uncommitted, ...items.map((label) => ({ label, description: 'all since this branch left it' }))];
  return (await vscode.window.showQuickPick(choices, { placeHolder: 'Review against' }))?.label;
}

/** It is typed into a terminal, for the user to send: we never run a project's code. */
const prepareTests: Command = {
  id: 'aiContext.prepareTests',
  async run({ server }, command: string) {
    const { root } = await server.run('status', {});
    const terminal = vscode.window.createTerminal({ name: 'Tests', cwd: root });
    terminal.show();
    terminal.sendText(command.replace(/\p{Cc}/gu, ' '), false);
  },
};

export const VIEW_COMMANDS: Command[] = [
  filterCommand('aiContext.filterMap', 'map', 'Words in the name of an entry, a table or a column'),
  filterCommand(
    'aiContext.filterKnowledge',
    'knowledge',
    'Words in a claim or a decision, or in the path of its evidence',
  ),
  { id: 'aiContext.showUnguarded', run: () => setFilters({ unguarded: !filters.unguarded }) },
  { id: 'aiContext.showUncalled', run: () => setFilters({ uncalled: !filters.uncalled }) },
  {
    id: 'aiContext.clearFilters',
    run: () => setFilters({ map: '', knowledge: '', unguarded: false, uncalled: false }),
  },
  chooseBase,
  prepareTests,
  ...Object.entries(MERGED_VIEWS).map(([old, now]): Command => ({
    id: `aiContext.${old}.focus`,
    run: () => vscode.commands.executeCommand(`aiContext.${now}.focus`),
  })),
];
