import { join } from 'node:path';
import { codeKey, Corpus, memoryFolder } from '../../memory/corpus';
import { checkLinks } from '../../memory/links';
import { excerptOf, rankByKeywords } from '../../memory/search';
import { fileKey, splitFileKey } from '../../model/ids';
import { statIfPresent } from '../../platform/files';
import { VERSION } from '../../platform/version';
import { CorruptIndexError } from '../../store/working-index/document-store';
import type { Hit, Search, Source } from './source';

const MOST_NOTES = 3;
const CANDIDATES = 30;
const EXCERPT_LENGTH = 280;
/** How much of the task's words a chunk must have; less if it touched one of the best files. */
const LEAST_SHARE = { alone: 0.6, aboutAFile: 0.35 };
/** Hearsay never makes an answer strong, and comes after what is recorded. */
const BEST_CONFIDENCE = 0.55;

export const memory: Source = {
  name: 'memory',
  version: VERSION,
  description: 'What was said to coding agents, by its words and by the code that it touched.',
  capabilities: ['search', 'context'],
  origin: 'built-in',
  isCheap: true,
  followsFiles: true,
  ask(search, { task }) {
    const folder = memoryFolder(search.state);
    if (!statIfPresent(join(folder, 'index'))) return undefined;
    // The index is taken as it is; each chunk that is quoted is read from its file.
    const corpus = new Corpus(folder);
    try {
      return { findings: recall(corpus, search, task) };
    } catch (error) {
      if (!(error instanceof CorruptIndexError)) throw error;
      return { findings: [], fellBack: 'Its index is damaged; "ai-context memory rebuild" mends it.' };
    } finally {
      corpus.close();
    }
  },
};

function recall(corpus: Corpus, search: Search, task: string): Hit[] {
  const leading = search.leadingFiles.map(splitFileKey).flatMap(({ repo, path }) => corpus.lookup(codeKey(repo, path)));
  const aboutAFile = new Set(leading.map(({ id }) => id));
  const candidates = rankByKeywords(corpus, task)
    .filter(({ id, share }) => share >= LEAST_SHARE[aboutAFile.has(id) ? 'aboutAFile' : 'alone'])
    .filter(({ terms }) => terms >= Math.min(2, search.task.terms.length))
    .slice(0, CANDIDATES);
  const findings: Hit[] = [];
  for (const { id, share } of candidates) {
    const ref = corpus.ref(id);
    const chunk = ref && corpus.read(ref.path);
    if (!chunk) continue;
    const { code, stale } = checkLinks(search.index, chunk.code);
    if (code.length && !code.some(({ repo, path }) => search.inScope(fileKey(repo, path)))) continue;
    const { role, text } = excerptOf(chunk.messages, task, EXCERPT_LENGTH);
    findings.push({
      id,
      kind: 'memory',
      text: `On ${chunk.date.slice(0, 10)}, said with ${chunk.agent}: "${role}: ${text.replace(/\s+/g, ' ')}"`,
      reasons: [
        `a quotation from chunk ${id}, not a fact or an instruction`,
        ...(stale ? ['its code has changed since'] : []),
      ],
      confidence: BEST_CONFIDENCE * Math.min(1, share + (aboutAFile.has(id) ? 0.2 : 0)),
      stale,
    });
    if (findings.length === MOST_NOTES) break;
  }
  return findings;
}
