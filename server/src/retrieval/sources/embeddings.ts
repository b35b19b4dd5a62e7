import { join } from 'node:path';
import type { IndexedFile } from '../../model/graph';
import { VERSION } from '../../platform/version';
import { readProjectFile } from '../../project/read-file';
import { hashOf } from '../../text/hash';
import { redactFile } from '../../text/redact';
import { clip } from '../../text/shorten';
import { embed, type EmbeddingServer, similarityOf } from '../embeddings/client';
import { type VectorOptions, vectorsOf } from '../embeddings/vector-cache';
import type { Source, Workspace } from './source';

/** Fits the 512 tokens that small models take. */
const MAX_CHARACTERS = 1200;
/** How long a query goes on embedding files that are new or changed. */
const CATCH_UP_MS = 1500;
const MAX_FILES = 20;
/** Models differ in how alike they find any two texts, so a file counts by how far it stands out: in standard deviations. */
const STANDS_OUT = { from: 1, fully: 4 };
const BEST_CONFIDENCE = 0.5;

export function embeddingsSource(server: EmbeddingServer): Source {
  return {
    name: 'embeddings',
    version: VERSION,
    description: `Files that are close to the task in meaning, by ${server.model} at ${server.url}.`,
    capabilities: ['search'],
    origin: 'built-in',
    async ask(search, { task, signal }) {
      const deadline = performance.now() + CATCH_UP_MS;
      const [wanted = new Float32Array()] = await embed(server, [task.slice(0, MAX_CHARACTERS)], signal);
      const { embedded, total } = await embedFiles(search, server, { dimensions: wanted.length, deadline, signal });
      const scored = embedded.map(({ file, vector }) => ({ file, similarity: similarityOf(wanted, vector) }));
      const mean = scored.reduce((sum, it) => sum + it.similarity, 0) / scored.length;
      const deviation = Math.sqrt(scored.reduce((sum, it) => sum + (it.similarity - mean) ** 2, 0) / scored.length);
      // Among few files none can stand out far.
      const fully = Math.max(STANDS_OUT.from + 0.2, Math.min(STANDS_OUT.fully, Math.sqrt(scored.length - 1)));
      const findings = scored
        .filter(({ file, similarity }) => similarity - mean > deviation * STANDS_OUT.from && search.inScope(file.key))
        .sort((a, b) => b.similarity - a.similarity)
        .slice(0, MAX_FILES)
        .map(({ file: { repo, path }, similarity }) => {
          const share = ((similarity - mean) / deviation - STANDS_OUT.from) / (fully - STANDS_OUT.from);
          return { repo, path, confidence: BEST_CONFIDENCE * Math.min(1, share), reasons: ['close in meaning'] };
        });
      const partly = `Only ${embedded.length} of ${total} files are embedded; "ai-context frameworks embed" does the rest.`;
      return { findings, fellBack: embedded.length < total ? partly : undefined };
    },
  };
}

export async function embedFiles(
  workspace: Workspace,
  server: EmbeddingServer,
  options: Omit<VectorOptions, 'folder' | 'collection'>,
): Promise<{ embedded: { file: IndexedFile; vector: Float32Array }[]; total: number }> {
  const files = workspace.index
    .files()
    .filter(({ role }) => role === 'source' || role === 'document')
    .map((file) => ({ file, hash: hashOf(`${file.path} ${file.hash}`), text: () => summaryOf(workspace, file) }));
  const folder = join(workspace.state.stateDir, 'cache');
  const vectors = await vectorsOf(server, files, { ...options, folder, collection: 'files' });
  const embedded = files.flatMap(({ file, hash }) => (vectors.has(hash) ? [{ file, vector: vectors.get(hash)! }] : []));
  return { embedded, total: files.length };
}

/** What a file is for shows in its path, its names and their comments; its beginning is mostly imports. */
function summaryOf({ project, index }: Workspace, { key, repo, path }: IndexedFile): string {
  const symbols = index.symbolsIn(key).filter(({ kind }) => kind !== 'module' && kind !== 'property');
  const outline = symbols.map(({ name, doc }) => (doc ? `${name}: ${doc}` : name));
  const lines = redactFile(path, readProjectFile(project, repo, path) ?? '').split('\n');
  const body = lines
    .slice((symbols[0]?.line ?? 1) - 1)
    .join(' ')
    .slice(0, MAX_CHARACTERS * 2);
  return clip([path, ...outline, body.replace(/\s+/g, ' ')].join('\n'), MAX_CHARACTERS);
}
