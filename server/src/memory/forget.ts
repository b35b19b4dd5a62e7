import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ChunkRef } from '../model/memory';
import { withLock } from '../platform/lock';
import type { Corpus } from './corpus';
import { recordForgotten } from './ledger';

/** Deletes chunks, and everything that was derived from them. */
export function forgetChunks(corpus: Corpus, refs: readonly ChunkRef[]): Promise<void> {
  return withLock(corpus.folder, async () => {
    recordForgotten(
      corpus.folder,
      refs.flatMap(({ path }) => corpus.read(path)?.keys ?? []),
    );
    for (const { path } of refs) rmSync(join(corpus.chunksFolder, path), { force: true });
    rmSync(join(corpus.folder, 'cache'), { force: true, recursive: true });
    // The index's journal would keep their words.
    await corpus.sync({ rebuild: true });
  });
}
