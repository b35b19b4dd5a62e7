import { join } from 'node:path';
import { languageOf } from '../../languages/file-kinds';
import { listIfPresent, readTextIfPresent, statIfPresent } from '../../platform/files';
import { VERSION } from '../../platform/version';
import { repositoryOf } from '../../project/exclusions';
import { isSecretFolder, isSecretPath, isToolFolder, MAX_FILE_BYTES } from '../../project/file-kinds';
import { mayOpen, readProjectFile } from '../../project/read-file';
import { redactSecrets } from '../../text/redact';
import { termsOf } from '../../text/words';
import { listWords, matchKeywords, reasonsOf, WEIGHTS } from '../ranking/keyword-scores';
import { PassageFinder } from '../ranking/passage';
import { overlapOf, rarityOf } from '../ranking/task';
import { confidenceOf, type Hit, type Search, type Source } from './source';

const MAX_DOCUMENTS = 50;
const DOCUMENTS_READ = 5;
const MAX_EXTRA_ENTRIES = 5000;
const MAX_EXTRA_BYTES = 20_000_000;
const MAX_EXTRA_NOTES = 4;
const QUOTED_LINES = 3;

export const filesystem: Source = {
  name: 'filesystem',
  version: VERSION,
  description: "The project's documents, and the text files of folders given with --context, by keyword and rarity.",
  capabilities: ['search'],
  origin: 'built-in',
  isCheap: true,
  ask(search) {
    const { documents, isComplete } = readExtraFolders(search);
    return {
      findings: [...projectDocuments(search), ...extraNotes(search, documents)],
      fellBack: isComplete
        ? undefined
        : 'The extra folders hold over 5,000 entries or 20 MB; the rest was not searched.',
    };
  },
};

function projectDocuments(search: Search): Hit[] {
  const { project, index, task } = search;
  const finder = new PassageFinder(task);
  return matchKeywords(index, task, ({ key, role }) => role === 'document' && search.inScope(key))
    .slice(0, MAX_DOCUMENTS)
    .map((match, place) => {
      const { repo, path } = match.file;
      const text = place < DOCUMENTS_READ ? readProjectFile(project, repo, path) : undefined;
      if (!text) return { repo, path, confidence: confidenceOf(match.score), reasons: reasonsOf(match) };
      const { line, share } = finder.find(text);
      const heading = text.split('\n', line).findLast((own) => /^#{1,6} \S/.test(own));
      const section = heading ? [`section "${redactSecrets(heading).replace(/^#+ /, '').slice(0, 60)}"`] : [];
      const confidence = confidenceOf(match.score + WEIGHTS.passage * share);
      return { repo, path, line, confidence, reasons: [...section, ...reasonsOf(match)] };
    });
}

interface Document {
  path: string;
  text: string;
}

function readExtraFolders({ project, extraFolders }: Search): { documents: Document[]; isComplete: boolean } {
  const documents: Document[] = [];
  const folders = new Set(extraFolders);
  let [entries, bytes] = [0, 0];
  for (const folder of folders) {
    for (const name of listIfPresent(folder)) {
      if (++entries > MAX_EXTRA_ENTRIES || bytes > MAX_EXTRA_BYTES) return { documents, isComplete: false };
      const path = join(folder, name);
      const stats = statIfPresent(path, { followLinks: false });
      if (name.startsWith('.') || (repositoryOf(project, path) && !mayOpen(project, path))) continue;
      if (stats?.isDirectory() && !isToolFolder(name) && !isSecretFolder(`${name}/`)) folders.add(path);
      if (!stats?.isFile() || stats.size > MAX_FILE_BYTES || isSecretPath(name) || languageOf(name) === 'binary')
        continue;
      const text = readTextIfPresent(path);
      if (text) documents.push({ path, text });
      bytes += stats.size;
    }
  }
  return { documents, isComplete: true };
}

/** A file outside the project is quoted, since an agent may not be able to open it. */
function extraNotes({ task }: Search, documents: Document[]): Hit[] {
  if (documents.length === 0) return [];
  const held = documents.map(({ text }) => new Set(termsOf(text)));
  // A word is as rare as it is among these documents and in the project, taken together.
  const terms = task.terms.map((term) => {
    const holders = held.filter((own) => own.has(term.stem)).length;
    return { ...term, rarity: term.rarity + rarityOf(Math.max(1, holders), documents.length) };
  });
  const own = { ...task, terms, mass: terms.reduce((sum, { rarity }) => sum + rarity, 0) };
  const finder = new PassageFinder(own);
  return documents
    .flatMap(({ path, text }, at): Hit[] => {
      const { share, words } = overlapOf(own, held[at]!);
      if (words.length === 0) return [];
      const clean = redactSecrets(text);
      const passage = finder.find(clean);
      const lines = clean.split('\n').slice(passage.line - 1);
      const quote = lines
        .filter((line) => line.trim())
        .slice(0, QUOTED_LINES)
        .map((line) => line.trim())
        .join(' ');
      const confidence = confidenceOf((share + passage.share) / 2);
      return [
        {
          kind: 'document',
          path,
          line: passage.line,
          text: quote,
          confidence,
          reasons: [`text has ${listWords(words)}`],
        },
      ];
    })
    .sort((a, b) => b.confidence - a.confidence)
    .slice(0, MAX_EXTRA_NOTES);
}
