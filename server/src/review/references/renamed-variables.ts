import { keyOf } from '../../model/ids';
import { escapePattern, wholeWord } from '../../text/patterns';
import type { Change } from '../change';
import type { LostUse } from './lost-imports';

/** The files that give a process its environment. */
const SETS_ENVIRONMENT = /\.(ya?ml|toml|tf|sh|service)$|(^|\/)(Dockerfile[^/]*|Procfile|Makefile|package\.json)$/;

/** Code reads an environment variable under a new name, and a deployment still sets the old one. */
export function renamedVariables({ before, after, comparison }: Change): LostUse[] {
  const variables = comparison.nodes.filter(({ kind }) => kind === 'env');
  const added = variables.flatMap((it) => (it.before ? [] : (it.after ?? [])));
  const removed = variables.flatMap((it) => (it.after ? [] : (it.before ?? [])));
  return removed.flatMap(({ id, name: subject }) => {
    const readings = before.graph.incoming(id).map((at) => before.lineAt(at) ?? '');
    const successor = added.find((now) =>
      after.graph
        .incoming(now.id)
        .some((at) => readings.includes(after.lineAt(at)?.replaceAll(now.name, subject) ?? '')),
    );
    if (!successor) return [];
    const setting = new RegExp(String.raw`\b${escapePattern(subject)}['"]?\s*([:=]|$)`, 'm');
    const files = after.filesWith(subject).filter(({ path }) => SETS_ENVIRONMENT.test(path));
    const outdated = files.filter((file) => !wholeWord(successor.name).test(after.read(keyOf(file)) ?? ''));
    return outdated
      .flatMap(({ key }) => after.linesMatching(key, setting))
      .map((at) => ({
        subject,
        problem: `Code now reads ${successor.name}, but ${subject} is still what is set.`,
        remedy: `Set ${successor.name} there too.`,
        at,
        doubt: 'the new variable may be set outside the project',
      }));
  });
}
