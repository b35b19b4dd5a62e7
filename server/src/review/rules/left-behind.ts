import { type FileKey, fileKey, locationOf } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { commitHistoryOf } from '../../retrieval/sources/commit-history';
import type { Rule } from '../change';

const MIN_COMMITS = 5;
const MIN_SHARE = 0.8;

/** Files that history has nearly always changed together with one of the changed ones. */
export const leftBehind: Rule = async ({ project, after, comparison, setting }) => {
  const findings = new Map<FileKey, ReviewFinding>();
  for (const repository of project.repositories) {
    const repo = repository.id;
    const changed = new Set(comparison.files.filter((it) => it.repo === repo).map(({ path }) => path));
    const history = changed.size > 0 ? await commitHistoryOf(setting.state, repository) : undefined;
    if (!history) continue;
    const { paths, commits } = history;
    for (const [number, path] of paths.entries()) {
      const own = changed.has(path) ? commits.filter(([, , , files]) => files.includes(number)) : [];
      const together = new Map<number, number>();
      for (const other of own.flatMap(([, , , files]) => files)) together.set(other, (together.get(other) ?? 0) + 1);
      for (const [other, times] of together) {
        const file = after.index.file(fileKey(repo, paths[other] ?? ''));
        if (
          !file ||
          changed.has(file.path) ||
          file.role === 'generated' ||
          times < MIN_COMMITS ||
          times < MIN_SHARE * own.length
        )
          continue;
        findings.set(file.key, {
          rule: 'left-behind',
          severity: 'note',
          subject: file.path,
          ...locationOf(file.key, 1),
          message: `${file.path} changed in ${times} of the last ${own.length} commits that changed ${path}, but not now.`,
          remedy: 'Check whether it should.',
          affected: [],
        });
      }
    }
  }
  return [...findings.values()];
};
