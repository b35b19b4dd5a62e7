import { messageOf } from '../../model/errors';
import { fileKey } from '../../model/ids';
import { VERSION } from '../../platform/version';
import { listWords, WEIGHTS } from '../ranking/keyword-scores';
import { rarityIn, type Task } from '../ranking/task';
import { type CommitHistory, commitHistoryOf } from './commit-history';
import { confidenceOf, type Hit, type Reply, type Search, type Source } from './source';

const SATURATION = 1;
/** A commit this many commits back counts half. */
const HALF_LIFE = 3000;
const MAX_FILES = 200;
const MAX_COMMITS = 2;
/** A commit is worth a line of its own when its subject holds this much of the task. */
const NOTABLE_SHARE = 0.7;
const COMMIT_CONFIDENCE = 0.4;

export const git: Source = {
  name: 'git',
  version: VERSION,
  description: 'The subjects of past commits, and the files that they changed.',
  capabilities: ['search'],
  origin: 'built-in',
  isCheap: true,
  async ask(search) {
    let reply: Reply | undefined;
    for (const repository of search.project.repositories) {
      try {
        const history = await commitHistoryOf(search.state, repository);
        if (history) (reply ??= { findings: [] }).findings.push(...searchHistory(search, repository.id, history));
      } catch (error) {
        (reply ??= { findings: [] }).fellBack = messageOf(error);
      }
    }
    return reply;
  },
};

function searchHistory(search: Search, repo: string, history: CommitHistory): Hit[] {
  const { task, index } = search;
  const { files, commits } = matchSubjects(task, history);
  const isListed = (file: number): boolean => {
    const key = fileKey(repo, history.paths[file] ?? '');
    return index.file(key) !== undefined && search.inScope(key);
  };
  const changed = [...files]
    .filter(([file]) => isListed(file))
    .sort((a, b) => b[1].share - a[1].share)
    .slice(0, MAX_FILES)
    .map(([file, { share, words }]) => ({
      repo,
      path: history.paths[file],
      confidence: confidenceOf(WEIGHTS.history * share),
      reasons: [`past commits on ${listWords(words)}`],
    }));
  const notable = [...commits]
    .filter(([at, share]) => share >= NOTABLE_SHARE && task.terms.length > 1 && history.commits[at]![3].some(isListed))
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, MAX_COMMITS)
    .map(([at, share]) => {
      const [hash, subject] = history.commits[at]!;
      const confidence = COMMIT_CONFIDENCE * Math.min(1, share);
      return {
        id: `commit:${hash}`,
        kind: 'commit',
        text: `${hash} ${subject}`,
        confidence,
        reasons: ['a like change'],
      };
    });
  return [...changed, ...notable];
}

interface SubjectMatches {
  files: Map<number, { share: number; words: string[] }>;
  /** Each commit's share of the task, by its place in the history. */
  commits: Map<number, number>;
}

/** The subjects of a file's commits are one more field of that file. */
function matchSubjects({ terms, mass }: Task, history: CommitHistory): SubjectMatches {
  const matches: SubjectMatches = { files: new Map(), commits: new Map() };
  for (const term of terms) {
    const { stem, word, rarity } = term;
    let holders = 0;
    const wanted = ` ${stem} `;
    const counts = new Map<number, number>();
    for (let at = 0; at < history.commits.length; at++) {
      const commit = history.commits[at]!;
      if (!commit[2].includes(wanted)) continue;
      holders++;
      matches.commits.set(at, (matches.commits.get(at) ?? 0) + rarity / mass);
      const weight = 0.5 ** (at / HALF_LIFE) / Math.sqrt(commit[3].length);
      for (const file of commit[3]) counts.set(file, (counts.get(file) ?? 0) + weight);
    }
    const share = rarityIn(term, holders, history.commits.length) / mass;
    for (const [file, count] of counts) {
      const match = matches.files.get(file) ?? { share: 0, words: [] };
      match.share += (share * count) / (count + SATURATION);
      match.words.push(word);
      matches.files.set(file, match);
    }
  }
  return matches;
}
