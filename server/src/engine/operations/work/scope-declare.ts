import * as z from 'zod';
import { appendHistory } from '../../../store/history';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { checkPath } from '../../../work/scope';
import { readScope, suggestScope } from '../../../work/scope-declaration';
import { startTask } from '../../../work/sessions';
import { placeWriter } from '../../lists';
import { defineOperation } from '../../operation';
import { pathReader } from '../../targets';
import { deskOf, textField } from './fields';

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
  async run(engine, { targets, reason, replace }, call) {
    const desk = await deskOf(engine, call);
    const { checkout } = desk;
    const { patterns, nodes } = readScope(checkout, targets, engine.folder, pathReader(engine));
    const { task, result: widened } = await desk.locked(async () => {
      const { id } =
        desk.store.active() ??
        (await startTask(desk, { goal: reason ?? `Change ${targets.join(', ')}`.slice(0, 200) }));
      return desk.change(id, (it) => {
        const added = patterns.filter((pattern) => !it.scope.includes(pattern));
        const widens = it.scope.length > 0 && added.length > 0;
        it.scope = [...new Set([...(replace ? [] : it.scope), ...patterns])];
        const verb = widens ? 'widened' : 'declared';
        desk.log(
          it,
          'scope',
          `Scope ${verb}: ${(widens ? added : it.scope).join(', ')}${reason ? ` (${reason})` : ''}`,
        );
        appendHistory(checkout.state, { event: `scope-${verb}`, task: it.id, added, scope: it.scope });
        return widens;
      });
    });
    const refused = patterns
      .map((pattern) => checkPath(checkout.project, task.scope, pattern.replace(/^\/|\\/g, ''), checkout.project.root))
      .filter(({ decision }) => decision === 'hard_stop');
    return {
      task: task.id,
      scope: task.scope,
      widened,
      refused,
      suggestions: suggestScope(checkout, task.scope, nodes),
    };
  },
  render({ task, scope, widened, refused, suggestions }) {
    const shown = suggestions.slice(0, MAX_SUGGESTIONS_SHOWN);
    const place = placeWriter(shown);
    return [
      `Scope of ${task}${widened ? ', widened' : ''}: ${scope.map(inlineCode).join(', ')}`,
      ...refused.map(({ path, reason }) => `${inlineCode(path)} stays a hard stop. ${reason}`),
      ...(shown.length ? ['', 'The blast radius also reaches these; declare those that you need:'] : []),
      ...shown.map((it) => `- ${place(it)} ${escapeMarkdown(it.reason)}`),
      ...(suggestions.length > shown.length ? [`- and ${suggestions.length - shown.length} more`] : []),
    ].join('\n');
  },
});
