import { resolve } from 'node:path';
import * as z from 'zod';
import { findTargets } from '../../../graph/questions/find-target';
import { UserError } from '../../../model/errors';
import { fileKey } from '../../../model/ids';
import type { Repository } from '../../../model/project';
import type { ProjectIndex } from '../../../model/project-index';
import { FILE_ACTIONS } from '../../../model/work';
import { realPath } from '../../../platform/files';
import { repositoryOf } from '../../../project/exclusions';
import { inlineCode } from '../../../text/markdown';
import { recordChange } from '../../../work/change-log';
import type { Session } from '../../session';
import { defineOperation } from '../../operation';
import { pathReader } from '../answers/targets';
import { agentField, trackerOf, textField } from './fields';

/** The file that a path or a target means, even one that is not there (any more). */
export function fileNamed(
  session: Session,
  index: ProjectIndex,
  text: string,
): { repository: Repository; path: string; symbols: string[] } {
  const { project, folder } = session;
  const targets = findTargets(index, text, pathReader(session));
  const [target] = targets.length === 1 ? targets : [];
  const known = target?.kind === 'symbol' ? target.symbol : target?.kind === 'file' ? target.file : undefined;
  const named = project.repositories.find(({ id }) => (known ? id === known.repo : text.startsWith(`${id}:`)));
  const written =
    known?.path ??
    text
      .slice(named ? named.id.length + 1 : 0)
      .replace(/(?<=\.\w+)#.*$/, '')
      .replaceAll('\\', '/');
  const found = repositoryOf(project, realPath(resolve(named?.root ?? folder, written)));
  if (!found?.path)
    throw new UserError(
      'not-found',
      `${text} is not in a repository of the project.`,
      "Give a path from the project's root.",
    );
  return { ...found, symbols: target?.kind === 'symbol' ? [target.symbol.qualifiedName] : [] };
}

export const taskLog = defineOperation({
  description: "Append a step to the active task's log.",
  input: z.object({
    text: textField.describe('What was done or found.'),
    files: z.array(z.string().min(1)).max(200).default([]).describe('The files that it touched.'),
  }),
  command: { positionals: ['text'], example: 'ai-context task log "Added the CSV writer" --files src/csv.ts' },
  writes: true,
  async run(session, { text, files }, call) {
    const tracker = await trackerOf(session, call);
    const keys = files
      .map((file) => fileNamed(session, tracker.checkout.index, file))
      .map(({ repository, path }) => fileKey(repository.id, path));
    const { task, result } = await tracker.change(undefined, (it) => tracker.log(it, 'action', text, keys), keys);
    return { task: task.id, step: result.number };
  },
  render: ({ step }) => `Logged step ${step}.`,
});

export const changeRecord = defineOperation({
  description: 'Record why a file was created, modified or deleted, tied to the symbols that changed.',
  input: z.object({
    path: z.string().min(1).describe('The file, or path#Symbol.'),
    reason: textField.describe('Why it changed.'),
    action: z.enum(FILE_ACTIONS).optional().describe('By default, what git shows.'),
    agent: agentField,
  }),
  command: {
    positionals: ['path'],
    example: 'ai-context change record src/cart.ts --reason "Round each line, as the tax office asks"',
  },
  writes: true,
  async run(session, { path, ...draft }, call) {
    const tracker = await trackerOf(session, call);
    const file = fileNamed(session, tracker.checkout.index, path);
    const key = fileKey(file.repository.id, file.path);
    return tracker.locked(async () => {
      const task = tracker.store.active();
      const record = await recordChange(tracker.checkout, { ...file, ...draft, task: task?.id });
      if (task)
        await tracker.change(task.id, (it) => tracker.log(it, 'change', `${record.action}: ${record.reason}`, [key]), [
          key,
        ]);
      return { ...record, symbols: record.symbols.map(({ name }) => name) };
    });
  },
  render: ({ action, path, symbols }) =>
    `Recorded the ${action} of ${inlineCode(path)}${symbols.length ? ` (${symbols.slice(0, 10).map(inlineCode).join(', ')}${symbols.length > 10 ? ', …' : ''})` : ''}.`,
});
