import { join } from 'node:path';
import {
  type Chunk,
  type ChunkRef,
  type Speaker,
  type Statement,
  STATEMENT_TYPES,
  type StatementState,
  type StatementType,
} from '../../model/memory';
import { withLock } from '../../platform/lock';
import { VERSION } from '../../platform/version';
import { hashOf } from '../../text/hash';
import type { Corpus } from '../corpus';
import { objectOf } from '../logs/log';
import { readMemoryFile, writeMemoryFile } from '../memory-file';
import { classify, sentencesOf } from './classify';
import { relate } from './relations';

const [CACHE, LABELS] = ['statements.json', 'labels.json'];

const FIRST_STATE: Record<StatementType, StatementState> = {
  intent: 'proposed',
  assumption: 'proposed',
  question: 'proposed',
  why: 'active',
  argue: 'active',
  decision: 'active',
  insight: 'active',
  outcome: 'done',
  result: 'done',
};

export interface Sentence {
  id: string;
  role: Speaker;
  date: string;
  text: string;
}

/** A model's labels, by the id of a sentence. `none` is its verdict too. */
export type Labels = Record<string, StatementType | 'none' | undefined>;

type Labelled = Sentence & Pick<Statement, 'type' | 'labelledBy'>;

export function sentencesIn({ id, messages }: Chunk): Sentence[] {
  const all = messages.flatMap(({ role, time, text }) =>
    sentencesOf(text).map((it) => ({ id: `${id}.${hashOf(it).slice(0, 6)}`, role, date: time, text: it })),
  );
  return [...new Map(all.map((it) => [it.id, it])).values()];
}

export function readLabels({ folder }: Corpus): Labels {
  return objectOf(readMemoryFile(folder, LABELS).labels) as Labels;
}

export function addLabels(corpus: Corpus, labels: Labels): Promise<void> {
  return withLock(corpus.folder, () =>
    writeMemoryFile(corpus.folder, LABELS, { labels: { ...readLabels(corpus), ...labels } }),
  );
}

/** Every statement of the chunks that are not hidden, oldest first, with its links and state at `now`. */
export async function statementsOf(corpus: Corpus, now = Date.now()): Promise<Statement[]> {
  const refs = corpus.refs().reverse();
  const labelled = await labelChunks(corpus, refs);
  const statements = refs.flatMap(({ id: chunk, conversation, agent }, at) =>
    labelled[at]!.map((it): Statement => ({
      ...it,
      chunk,
      conversation,
      agent,
      state: FIRST_STATE[it.type],
      links: [],
      flags: [],
    })),
  );
  statements.sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  relate(statements, now);
  return statements;
}

/** Each chunk is classified once for each version of the rules and of the model's labels. */
async function labelChunks(corpus: Corpus, refs: ChunkRef[]): Promise<Labelled[][]> {
  const [folder, labels, stamps] = [join(corpus.folder, 'cache'), readLabels(corpus), corpus.stamps()];
  const version = `${VERSION} ${hashOf(JSON.stringify(labels))}`;
  const cache = readMemoryFile(folder, CACHE);
  const cached = (cache.version === version ? objectOf(cache.chunks) : {}) as Record<string, Labelled[] | undefined>;
  const keys = refs.map(({ id, path }) => `${id} ${stamps[path]}`);
  const all = refs.map(({ path }, at) => cached[keys[at]!] ?? label(corpus.read(path), labels));
  if (keys.some((key) => !cached[key])) {
    const chunks = Object.fromEntries(keys.map((key, at) => [key, all[at]]));
    // A `forget` that came in between must not be undone.
    await withLock(corpus.folder, () => {
      if (corpus.isCurrent()) writeMemoryFile(folder, CACHE, { version, chunks });
    });
  }
  return all;
}

function label(chunk: Chunk | undefined, labels: Labels): Labelled[] {
  return (chunk ? sentencesIn(chunk) : []).flatMap((sentence): Labelled[] => {
    const given = labels[sentence.id];
    const type = given ? STATEMENT_TYPES.find((it) => it === given) : classify(sentence.text, sentence.role);
    return type ? [{ ...sentence, type, labelledBy: given ? 'model' : 'rules' }] : [];
  });
}
