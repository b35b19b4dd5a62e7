import * as z from 'zod';
import { appendHistory } from '../../../store/history';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { shorten } from '../../../text/shorten';
import { checkPath } from '../../../work/scope';
import { readScope, suggestScope } from '../../../work/scope-declaration';
import { startTask } from '../../../work/sessions';
import { placeWriter } from '../answers/lists';
import { defineOperation } from '../../operation';
import { pathReader } from '../answers/targets';
import { trackerOf, textField } from './fields';

const MAX_SUGGESTIONS_SHOWN = 12;

export const scopeDeclare = defineOperation({
  description:
    "Add to the active task's scope, starting a task if none is active, and suggest what the blast radius adds.",
  input: z.object({
    targets: z.array(z.string().trim().min(1).max(1000)).min(1).max(200).describe('Paths, globs or symbols.'),
    reason: textField.optional().describe('Why; it is the goal if this starts a task.'),
    replace: z.boolean().default(false).describe('Replace the scope instead of adding to it.'),
  }),
  command: { positionals: ['targets'], example: 'ai-context scope declare "src/cart/**" Order.total' },
  writes: true,
  async run(session, { targets, reason, replace }, call) {
    const tracker = await trackerOf(session, call);
    const { checkout } = tracker;
    const { patterns, nodes, unmatched } = readScope(checkout, targets, session.folder, pathReader(session));
    const { task, result: widened } = await tracker.locked(async () => {
      const { id } =
        tracker.store.active() ??
        (await startTask(tracker, { goal: reason ?? shorten(`Change ${targets.join(', ')}`, 200) }));
      return tracker.change(id, (it) => {
        const added = patterns.filter((pattern) => !it.scope.includes(pattern));
        // The last pattern that matches decides, so one that is declared again moves to the end.
        const scope = [...new Set([...(replace ? [] : it.scope), ...patterns].toReversed())].toReversed();
        const widens = it.scope.length > 0 && isWider(scope, it.scope);
        it.scope = scope;
        const verb = widens ? 'widened' : 'declared';
        tracker.log(
          it,
          'scope',
          `Scope ${verb}: ${(widens && added.length ? added : it.scope).join(', ')}${reason ? ` (${reason})` : ''}`,
        );
        appendHistory(checkout.state, { event: `scope-${verb}`, task: it.id, added, scope: it.scope });
        return widens;
      });
    });
    const refused = patterns
      .filter((pattern) => !pattern.startsWith('!'))
      .map((pattern) => checkPath(checkout.project, task.scope, pattern.replace(/^\/|\\/g, ''), checkout.project.root))
      .filter(({ decision }) => decision === 'hard_stop');
    return {
      task: task.id,
      scope: task.scope,
      widened,
      refused,
      unmatched,
      suggestions: suggestScope(checkout, task.scope, nodes),
    };
  },
  render({ task, scope, widened, refused, unmatched, suggestions }) {
    const shown = suggestions.slice(0, MAX_SUGGESTIONS_SHOWN);
    const place = placeWriter(shown);
    return [
      `Scope of ${task}${widened ? ', widened' : ''}: ${scope.map(inlineCode).join(', ')}`,
      ...refused.map(({ path, reason }) => `${inlineCode(path)} stays a hard stop. ${reason}`),
      ...unmatched.map((it) => `${inlineCode(it)} names no indexed file or symbol; it is taken as a path to come.`),
      ...(shown.length ? ['', 'The blast radius also reaches these; declare those that you need:'] : []),
      ...shown.map((it) => `- ${place(it)} ${escapeMarkdown(it.reason)}`),
      ...(suggestions.length > shown.length ? [`- and ${suggestions.length - shown.length} more`] : []),
    ].join('\n');
  },
});

/** Whether a pattern is new, or is no longer followed by an exception that it had. */
function isWider(scope: string[], before: string[]): boolean {
  const exceptionsTo = (pattern: string, all: string[]): string[] =>
    all.slice(all.indexOf(pattern)).filter((it) => it.startsWith('!'));
  return scope
    .filter((pattern) => !pattern.startsWith('!'))
    .some(
      (pattern) =>
        !before.includes(pattern) ||
        exceptionsTo(pattern, before).some((it) => !exceptionsTo(pattern, scope).includes(it)),
    );
}
