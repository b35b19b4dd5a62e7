import { currentKnowledge } from '../../knowledge/current';
import { passagesAbout, targetsInFile } from '../../knowledge/documents/passages';
import { fileKey } from '../../model/ids';
import type { JudgedRecord } from '../../model/knowledge';
import { VERSION } from '../../platform/version';
import { hashOf } from '../../text/hash';
import { count } from '../../text/plural';
import { termsOf } from '../../text/words';
import { listWords } from '../ranking/keyword-scores';
import { overlapOf } from '../ranking/task';
import type { Hit, Search, Source } from './source';

/** What it is worth that a record's evidence lies in one of the best files. A constraint there must not be missed. */
const ABOUT_A_FILE = { constraint: 0.65, decision: 0.45, knowledge: 0.4 };
/** Each place further down the list of files counts this much of the one before. */
const NEXT_FILE = 0.85;
const LEAST_SHARE = 0.35;
/** Derived entries repeat what the index says, and those of another branch are only for reference. */
const SECOND_HAND = 0.55;

const FILES_QUOTED = 3;
const QUOTATION = { least: 0.25, byWords: 0.4, most: 3 };

type Kind = keyof typeof ABOUT_A_FILE;

export const knowledge: Source = {
  name: 'knowledge',
  version: VERSION,
  description: 'Recorded knowledge, constraints and decisions, by their words and by the code that they are about.',
  capabilities: ['search', 'context', 'architecture'],
  origin: 'built-in',
  isCheap: true,
  followsFiles: true,
  async ask(search) {
    const { entries, decisions, problems } = await currentKnowledge(search);
    const findings = [
      ...entries.flatMap((it) =>
        weigh(search, it, it.category === 'constraints' ? 'constraint' : 'knowledge', it.claim),
      ),
      ...decisions.flatMap((it) => {
        const rejected = it.alternatives.map(({ option }) => option).join(', ');
        const text = `${it.title}: ${it.decision}${rejected ? ` Rejected: ${rejected}.` : ''}`;
        return weigh(search, it, 'decision', text);
      }),
      ...quotations(search),
    ];
    const fellBack = problems.length ? `${count(problems.length, 'record')} could not be read; see doctor.` : undefined;
    return { findings, fellBack };
  },
};

/** What the team's documents say of the best files, where that also shares a word with the task. */
function quotations(search: Search): Hit[] {
  const { index, task, leadingFiles } = search;
  const files = leadingFiles.slice(0, FILES_QUOTED).flatMap((key) => index.file(key) ?? []);
  const targets = files.filter(({ role }) => role === 'source').flatMap((file) => targetsInFile(index, file));
  const hits = passagesAbout(search, targets).flatMap(({ text, about, ...place }) => {
    const { share } = overlapOf(task, new Set(termsOf(text)));
    const confidence = QUOTATION.least + QUOTATION.byWords * Math.min(1, share);
    return share > 0
      ? { id: `passage:${hashOf(text)}`, kind: 'document', text, ...place, reasons: [`names ${about}`], confidence }
      : [];
  });
  return hits.sort((a, b) => b.confidence - a.confidence).slice(0, QUOTATION.most);
}

function weigh(search: Search, record: JudgedRecord, kind: Kind, text: string): Hit[] {
  const { id, status, applies, evidence, origin } = record;
  if (status === 'RETIRED' || status === 'SUPERSEDED') return [];
  const keys = evidence.map(({ repo, path }) => fileKey(repo, path));
  const isDerived = origin === 'derived';
  if (!isDerived && keys.length > 0 && !keys.some((key) => search.inScope(key))) return [];

  const place = applies && !isDerived ? search.leadingFiles.findIndex((key) => keys.includes(key)) : -1;
  const about = place < 0 ? 0 : ABOUT_A_FILE[kind] * NEXT_FILE ** place;
  const { share, words } = overlapOf(search.task, new Set(termsOf(text)));
  const isEnough = share >= (isDerived ? 2 : 1) * LEAST_SHARE && words.length >= Math.min(2, search.task.terms.length);
  if (about === 0 && !isEnough) return [];

  const shown =
    evidence[place < 0 ? keys.findIndex((key) => search.inScope(key)) : keys.indexOf(search.leadingFiles[place]!)];
  const stale = status === 'STALE';
  const reasons = [
    ...(place >= 0 ? ['about a listed file'] : [`says ${listWords(words)}`]),
    ...(applies ? [] : [`for reference only: ${record.note ?? 'it does not apply here'}`]),
    ...(stale && record.reason ? [record.reason] : []),
    ...(origin === 'model' ? ['proposed by a model'] : []),
  ];
  const confidence = (1 - (1 - about) * (1 - 0.9 * Math.min(1, share))) * (applies && !isDerived ? 1 : SECOND_HAND);
  return [{ id, kind, text, repo: shown?.repo, path: shown?.path, line: shown?.line, reasons, confidence, stale }];
}
