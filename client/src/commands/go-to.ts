import * as vscode from 'vscode';
import type { OutputOf } from '../../../server/src/engine/operations';
import { describePlace, openPlace } from '../locations';
import type { Server } from '../server';
import { literal } from '../text';
import type { Command } from './command';

const MAX_SHOWN = 200;

type Choice = vscode.QuickPickItem & { found?: OutputOf<'find'>['items'][number] };

const BUTTONS = [
  { iconPath: new vscode.ThemeIcon('type-hierarchy-sub'), tooltip: 'Show Flow', command: 'aiContext.showFlow' },
  { iconPath: new vscode.ThemeIcon('target'), tooltip: 'Show Impact', command: 'aiContext.showImpact' },
];

async function choicesFor(server: Server, text: string): Promise<Choice[]> {
  const { items, total } = await server.run('find', { text, limit: MAX_SHOWN });
  const choices = items.map((found) => ({
    label: `$(${found.icon}) ${literal(found.name)}`,
    description: literal([found.detail, describePlace(server, found)].filter(Boolean).join(' · ')),
    buttons: BUTTONS,
    alwaysShow: true,
    found,
  }));
  const note =
    total === 0 ? 'Nothing in the map matches.' : total > items.length && `${total - items.length} more; keep typing`;
  return note ? [...choices, { label: note, alwaysShow: true }] : choices;
}

export const goTo: Command = {
  id: 'aiContext.goTo',
  async run({ server }, text?: unknown) {
    const pick = vscode.window.createQuickPick<Choice>();
    const update = async (value: string): Promise<void> => {
      const choices = await choicesFor(server, value);
      if (pick.value === value) pick.items = choices;
    };
    // The order is the engine's.
    Object.assign(pick, { sortByLabel: false });
    pick.placeholder = 'Go to a route, job, screen, table or column, or paste a URL';
    pick.value = typeof text === 'string' ? text : '';
    pick.onDidChangeValue(update);
    pick.onDidAccept(async () => {
      const found = pick.selectedItems[0]?.found;
      if (!found) return;
      pick.hide();
      await openPlace(server, found);
    });
    pick.onDidTriggerItemButton(async ({ item, button }) => {
      pick.hide();
      await vscode.commands.executeCommand((button as (typeof BUTTONS)[number]).command, item.found?.id);
    });
    pick.onDidHide(() => pick.dispose());
    await update(pick.value);
    pick.show();
  },
};
