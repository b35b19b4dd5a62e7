import { join } from 'node:path';
import type { Corpus } from '../../memory/corpus';
import type { CallOptions } from '../../model/progress';
import { hashOf } from '../../text/hash';
import { clip } from '../../text/shorten';
import { embed, type EmbeddingServer, similarityOf } from './client';
import { vectorsOf } from './vector-cache';

const MAX_CHARACTERS = 1200;
const NEAREST = 20;

/** The ids of the chunks of memory that are closest in meaning, and how many chunks the time allowed for. */
export async function rankByMeaning(
  corpus: Corpus,
  server: EmbeddingServer,
  text: string,
  options: CallOptions & { deadline?: number; among: (id: string) => boolean },
): Promise<{ ids: string[]; embedded: number; total: number }> {
  const [wanted = new Float32Array()] = await embed(server, [clip(text, MAX_CHARACTERS)], options.signal);
  const stamps = corpus.stamps();
  const chunks = corpus.refs().map(({ id, path, title }) => ({
    id,
    hash: hashOf(`${id} ${stamps[path]}`),
    text: () =>
      (
        corpus
          .read(path)
          ?.messages.map((it) => it.text)
          .join('\n') || title
      ).slice(0, MAX_CHARACTERS),
  }));
  const cache = { folder: join(corpus.folder, 'cache'), collection: 'chunks', dimensions: wanted.length };
  const vectors = await vectorsOf(server, chunks, { ...options, ...cache });
  const ids = chunks
    .filter(({ id, hash }) => vectors.has(hash) && options.among(id))
    .map(({ id, hash }) => ({ id, similarity: similarityOf(wanted, vectors.get(hash)!) }))
    .filter(({ similarity }) => similarity > 0)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, NEAREST)
    .map(({ id }) => id);
  return { ids, embedded: vectors.size, total: chunks.length };
}
