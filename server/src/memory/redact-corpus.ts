import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writeFileAtomic } from '../platform/atomic-file';
import { statIfPresent } from '../platform/files';
import { withLock } from '../platform/lock';
import { redactSecrets } from '../text/redact';
import { formatChunk } from './chunk-file';
import { titleOf } from './chunker';
import { type Corpus, withCorpus } from './corpus';

/** Takes the secrets that are recognized today out of a corpus, and out of all that was derived from it. */
export async function redactCorpus(folder: string): Promise<void> {
  if (!statIfPresent(join(folder, 'chunks'))) return;
  await withCorpus(folder, (corpus) =>
    withLock(folder, async () => {
      const redacted = corpus.refs({ hidden: true }).filter(({ path }) => redactChunk(corpus, path));
      if (redacted.length === 0) return;
      rmSync(join(folder, 'cache'), { force: true, recursive: true });
      // The index's journal would keep their words.
      await corpus.sync({ rebuild: true });
    }),
  );
}

/** Returns whether it held a secret. */
function redactChunk(corpus: Corpus, path: string): boolean {
  const chunk = corpus.read(path);
  if (!chunk) return false;
  const messages = chunk.messages.map((it) => ({ ...it, text: redactSecrets(it.text) }));
  if (isDeepStrictEqual(messages, chunk.messages)) return false;
  const title = titleOf(chunk.kind, messages[0]?.text ?? '');
  writeFileAtomic(join(corpus.chunksFolder, path), formatChunk({ ...chunk, title, messages }));
  return true;
}
