import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CallOptions } from '../../model/progress';
import { writeFileAtomic } from '../../platform/atomic-file';
import { statIfPresent } from '../../platform/files';
import { hashOf } from '../../text/hash';
import { embed, type EmbeddingServer } from './client';

export interface Embeddable {
  /** A `hashOf` that changes whenever the text does. */
  hash: string;
  /** Called only when its vector is not cached. */
  text(): string;
}

export interface VectorOptions extends CallOptions {
  /** A file name in the state folder, for one collection of texts. */
  folder: string;
  collection: string;
  /** Of the server's vectors today: a model may be replaced under its old name. */
  dimensions: number;
  /** The time, on `performance.now()`, after which nothing more is sent. */
  deadline?: number;
}

const BATCH = 16;
const SAVE_EVERY = 32;
const HASH_BYTES = 16;

/**
 * The vectors of a whole collection, by hash; those that the deadline left no time for are missing.
 * The cache is rows of a hash and 32-bit floats, and drops what the collection no longer holds.
 */
export async function vectorsOf(
  server: EmbeddingServer,
  all: readonly Embeddable[],
  { folder, collection, dimensions, deadline = Infinity, signal, onProgress }: VectorOptions,
): Promise<Map<string, Float32Array>> {
  const file = join(folder, `${collection}-${hashOf(`${server.url} ${server.model} ${dimensions}`)}.vectors`);
  const cached = readVectors(file, dimensions);
  const vectors = new Map(all.flatMap(({ hash }) => (cached.has(hash) ? [[hash, cached.get(hash)!] as const] : [])));
  const missing = all.filter(({ hash }) => !vectors.has(hash));
  let unsaved = 0;
  try {
    for (let at = 0; at < missing.length && performance.now() < deadline; at += BATCH) {
      onProgress?.({ phase: 'analyze', done: at, total: missing.length });
      const batch = missing.slice(at, at + BATCH);
      const made = await embed(
        server,
        batch.map((it) => it.text()),
        signal,
      );
      if (made[0]?.length !== dimensions) throw new Error(`${server.url} changed the length of its vectors.`);
      batch.forEach(({ hash }, index) => vectors.set(hash, made[index]!));
      if (++unsaved < SAVE_EVERY) continue;
      writeVectors(file, vectors);
      unsaved = 0;
    }
  } finally {
    if (unsaved > 0) writeVectors(file, vectors);
  }
  return vectors;
}

function readVectors(file: string, dimensions: number): Map<string, Float32Array> {
  const vectors = new Map<string, Float32Array>();
  const rowBytes = HASH_BYTES + dimensions * Float32Array.BYTES_PER_ELEMENT;
  const bytes = statIfPresent(file) ? readFileSync(file) : Buffer.alloc(0);
  if (bytes.length % rowBytes !== 0) return vectors;
  // A copy, since floats must be aligned.
  const { buffer } = new Uint8Array(bytes);
  for (let at = 0; at < bytes.length; at += rowBytes) {
    vectors.set(bytes.toString('latin1', at, at + HASH_BYTES), new Float32Array(buffer, at + HASH_BYTES, dimensions));
  }
  return vectors;
}

function writeVectors(file: string, vectors: Map<string, Float32Array>): void {
  const rows = [...vectors].flatMap(([hash, vector]) => [
    Buffer.from(hash, 'latin1'),
    new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength),
  ]);
  writeFileAtomic(file, Buffer.concat(rows));
}
