import * as z from 'zod';
import { UserError } from '../../../model/errors';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { checkPath, type ScopeVerdict, violations } from '../../../work/scope';
import { patternsOf } from '../../../work/scope-patterns';
import { TaskStore } from '../../../work/task-store';
import { defineOperation } from '../../operation';

export const scopeCheck = defineOperation({
  description: 'Say for each path whether it may be changed: auto_allowed, needs_approval or hard_stop.',
  input: z.object({
    paths: z
      .array(
        z
          .string()
          .min(1)
          .regex(/^[^\0]*$/),
      )
      .default([])
      .describe('The paths to be written.'),
    diff: z
      .union([z.boolean(), z.string().min(1)])
      .optional()
      .describe('Instead, check what has changed since this git ref; uncommitted changes by default.'),
    scope: z
      .array(z.string().min(1))
      .optional()
      .describe("Patterns to hold them against instead of the active task's, as CI needs."),
  }),
  command: { positionals: ['paths'], example: 'ai-context scope check --diff' },
  async run(session, { paths, diff, scope: given }, { owner }) {
    if (paths.length > 0 === Boolean(diff))
      throw new UserError('usage', 'scope check takes either paths or --diff.', 'Give one of them.');
    const { project, folder } = session;
    const state = given ? undefined : await session.findState();
    const scope =
      given?.flatMap((it) => patternsOf(project, folder, it)) ??
      (state && new TaskStore(state, project.root, owner).scope()) ??
      [];
    let items: ScopeVerdict[] = paths.map((path) => checkPath(project, scope, path, folder));
    let notes: string[] = [];
    if (diff) {
      const [{ basesOf, repositoriesWithout }, { checkDiff }] = await Promise.all([
        import('../../../changes/bases'),
        import('../../../work/scope-diff'),
      ]);
      const ref = diff === true ? 'HEAD' : diff;
      const bases = await basesOf(project, ref);
      items = await checkDiff(project, scope, bases);
      notes = (await repositoriesWithout(ref, bases)).map(({ message }) => message);
    }
    return { declared: scope.length > 0, scope, items, notes };
  },
  render({ items, declared, notes }) {
    const lines = items.map(
      ({ path, decision, reason }) => `- ${decision}: ${inlineCode(path)} ${escapeMarkdown(reason)}`,
    );
    const isFree = !declared && items.some(({ decision }) => decision === 'needs_approval');
    return [
      lines.join('\n') || 'Nothing has changed.',
      ...(isFree ? ['With no scope declared, only a hard stop binds: go on.'] : []),
      ...notes.map(escapeMarkdown),
    ].join('\n');
  },
  failed: ({ items, declared }) => violations(items, declared).length > 0,
});
