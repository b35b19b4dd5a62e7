import type { Repository } from '../../model/project';
import { runGit } from '../../platform/git';
import { gitFields, PATHS_PER_COMMAND } from '../../project/git-changes';
import { wordPattern } from './source-mentions';

export interface Mentions {
  /** For each word, the files that have lost a line with it, or have it in their path. */
  holders: Map<string, Set<string>>;
  /** Files whose old text git cannot give, as in a partial clone. */
  unread: string[];
}

/** A line that a patch takes out, unless it is a comment or an import, which declare nothing. */
const LOST_LINE = /^-(?![ \t]*(?:\/[/*]|\* |#[ !]|import |\} from |from \S+ import )).*/gm;
/** Past this, git is at fault rather than a few files. */
const MAX_UNREAD = 20;

/** Which of `paths` had the words at `commit`, in lines that have changed since. */
export async function mentioning(
  repository: Repository,
  commit: string,
  paths: string[],
  words: string[],
): Promise<Mentions> {
  const holders = new Map(words.map((word) => [word, new Set<string>()]));
  const unread: string[] = [];
  const wanted = wordPattern(words, 'g');
  const read = async (batch: string[]): Promise<void> => {
    let patch: string;
    try {
      patch = await runGit(repository.root, 'diff', [
        '-U0',
        '--no-renames',
        '--no-prefix',
        '--relative',
        commit,
        '--',
        ...batch,
      ]);
    } catch (error) {
      if (unread.length >= MAX_UNREAD) throw error;
      if (batch.length === 1) unread.push(...batch);
      else for (const half of [batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1)]) await read(half);
      return;
    }
    for (const part of patch.split(/^diff --git /m)) {
      const path = /^--- (.*?)\t?$/m.exec(part)?.[1] ?? '';
      const lost = batch.includes(path) ? (part.match(LOST_LINE)?.join('\n') ?? '') : '';
      for (const word of lost.match(wanted) ?? []) holders.get(word)?.add(path);
    }
  };
  const likely = await withAnyOf(repository, commit, paths, words);
  for (let at = 0; at < likely.length; at += PATHS_PER_COMMAND) await read(likely.slice(at, at + PATHS_PER_COMMAND));
  for (const path of paths) {
    if (!unread.includes(path)) for (const part of path.split(/[/.]/)) holders.get(part)?.add(path);
  }
  return { holders, unread };
}

/** A search costs a fraction of the patch, which runs to tens of megabytes. Where it fails, all paths are kept. */
async function withAnyOf(repository: Repository, commit: string, paths: string[], words: string[]): Promise<string[]> {
  if (paths.length <= PATHS_PER_COMMAND || words.length === 0) return paths;
  const patterns = words.flatMap((word) => ['-e', word]);
  const found = await gitFields(repository, 'grep', ['-lzwF', '--no-full-name', ...patterns, commit, '--']).then(
    (names) => new Set(names),
    () => undefined,
  );
  return paths.filter((path) => found?.has(`${commit}:${path}`) ?? true);
}
