import { type FileKey, splitFileKey } from '../../model/ids';
import { VERSION } from '../../platform/version';
import { readProjectFile } from '../../project/read-file';
import { matchKeywords, reasonsOf, WEIGHTS } from '../ranking/keyword-scores';
import { type Mention, NAMED_SCORE, namedCode } from '../ranking/named-code';
import { namedPlaces } from '../ranking/named-places';
import { PassageFinder } from '../ranking/passage';
import { roleWeigher } from '../ranking/roles';
import { confidenceOf, type Hit, type Search, type Source } from './source';

const MAX_FILES = 200;
/** Only the best candidates are read from disk, to see how close together the task's words stand. */
const FILES_READ = 30;

interface Candidate extends Omit<Hit, 'confidence'> {
  score: number;
}

export const codeIndex: Source = {
  name: 'index',
  version: VERSION,
  description: 'The code: paths, symbols and text, and the identifiers, files, routes and tables that a task names.',
  capabilities: ['search', 'lookup', 'context', 'relationships'],
  origin: 'built-in',
  isCheap: true,
  ask(search) {
    const { index, task } = search;
    const candidates = byKeywords(search);
    const places = namedPlaces(index, task.text);
    for (const mention of [...places, ...withoutNamesakes(namedCode(index, task.text), places)]) {
      if (search.inScope(mention.key)) addMention(search, candidates, mention);
    }
    const findings = [...candidates].map(([key, { score, ...rest }]) => {
      return { ...rest, ...splitFileKey(key), confidence: confidenceOf(score) };
    });
    return { findings };
  },
};

/** A stack frame names a function and its file, and so not the other functions of that name. */
function withoutNamesakes(code: Mention[], places: Mention[]): Mention[] {
  const isPlaced = ({ key }: Mention): boolean => places.some((place) => place.key === key);
  const settled = new Set(code.filter(isPlaced).map(({ reason }) => reason));
  return code.filter((mention) => isPlaced(mention) || !settled.has(mention.reason));
}

function byKeywords(search: Search): Map<FileKey, Candidate> {
  const { project, index, task } = search;
  const weigh = roleWeigher(task.text);
  const finder = new PassageFinder(task);
  // Documents are the filesystem framework's.
  const best = matchKeywords(index, task, ({ key, role }) => role !== 'document' && search.inScope(key))
    .slice(0, MAX_FILES * 2)
    .map((match) => ({ match, rank: match.score * weigh(match.file) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_FILES);
  return new Map(
    best.map(({ match }, place) => {
      const { key, repo, path } = match.file;
      const text = place < FILES_READ ? readProjectFile(project, repo, path) : undefined;
      // A file that is not read is taken to hold its words somewhat apart.
      const passage = text ? finder.find(text) : { line: undefined, share: match.textShare };
      const score = match.score + WEIGHTS.passage * passage.share;
      return [key, { score, line: passage.line, reasons: reasonsOf(match) }];
    }),
  );
}

function addMention({ project }: Search, candidates: Map<FileKey, Candidate>, mention: Mention): void {
  const { key, node, spelling, score, reason } = mention;
  let { line } = mention;
  if (spelling) {
    const { repo, path } = splitFileKey(key);
    const lines = readProjectFile(project, repo, path)?.split('\n') ?? [];
    line = lines.findIndex((text) => text.includes(spelling) && !/^(import|from)\s/.test(text)) + 1;
    if (line === 0) return;
  }
  const candidate = candidates.get(key) ?? { score: 0, reasons: [] };
  candidates.set(key, candidate);
  if (node) (candidate.nodes ??= []).push(node);
  if (candidate.reasons.includes(reason)) return;
  if (!candidate.exact) {
    candidate.line = line ?? candidate.line;
    // Once a file is named outright, the words that it shares with the task go without saying.
    if (score > NAMED_SCORE.use && !mention.isGuess) candidate.reasons = [];
  }
  candidate.exact ||= !mention.isGuess;
  candidate.score += score;
  candidate.reasons.push(reason);
}
