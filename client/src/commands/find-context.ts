import { posix } from 'node:path';
import * as vscode from 'vscode';
import { messageOf, type Context } from '../context';
import { describePlace, openPlace, type Place } from '../locations';
import { showReport } from '../reports';
import { count, literal } from '../text';
import type { Command } from './command';

const TYPING_PAUSE_MS = 150;
const MAX_FILES = 30;

type Result = vscode.QuickPickItem & { place?: Place };

async function search({ server }: Context, task: string): Promise<{ results: Result[]; markdown: string }> {
  const { output, markdown } = await server.render('query', { task, limit: MAX_FILES });
  const results = output.items.map((item) => ({
    label: `$(file) ${literal(posix.basename(item.path))}`,
    description: literal(describePlace(server, item)),
    detail: literal(item.reasons.join(' · ')),
    place: item,
    alwaysShow: true,
  }));
  const rest = output.total - results.length;
  const more =
    rest > 0
      ? [
          {
            label: `$(ellipsis) ${count(rest, 'weaker match', 'weaker matches')}; add words to narrow`,
            alwaysShow: true,
          },
        ]
      : [];
  return {
    results:
      results.length > 0 ? [...results, ...more] : [{ label: 'Nothing in the index matches.', alwaysShow: true }],
    markdown,
  };
}

/** What `@context` retrieves, as you type, with no model. */
export const findContext: Command = {
  id: 'aiContext.findContext',
  run(context, task?: unknown) {
    const pick = vscode.window.createQuickPick<Result>();
    let report = '';
    let timer: NodeJS.Timeout | undefined;

    async function update(value: string): Promise<void> {
      pick.busy = true;
      const found = value.trim()
        ? await search(context, value).catch((error: unknown) => ({
            results: [{ label: `$(error) ${literal(messageOf(error))}`, alwaysShow: true }],
            markdown: '',
          }))
        : { results: [], markdown: '' };
      if (pick.value !== value) return;
      report = found.markdown;
      pick.items = found.results;
      pick.buttons = report ? [{ iconPath: new vscode.ThemeIcon('markdown'), tooltip: 'Open as Markdown' }] : [];
      pick.busy = false;
    }

    // The ranking is the engine's; without this the editor moves labels that match the text to the top.
    Object.assign(pick, { sortByLabel: false });
    pick.title = 'Find Context';
    pick.placeholder = 'Describe a task, or ask about the project';
    pick.onDidChangeValue((value) => {
      clearTimeout(timer);
      timer = setTimeout(() => void update(value), TYPING_PAUSE_MS);
    });
    pick.onDidAccept(async () => {
      const place = pick.selectedItems[0]?.place;
      if (!place) return;
      pick.hide();
      await openPlace(context.server, place);
    });
    pick.onDidTriggerButton(() => showReport('Context', report));
    pick.onDidHide(() => {
      clearTimeout(timer);
      pick.dispose();
    });
    if (typeof task === 'string') void update((pick.value = task));
    pick.show();
  },
};
