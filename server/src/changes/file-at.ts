import { join } from 'node:path';
import { type FileToParse, parseFiles } from '../indexer/parse-file';
import type { Outline, SymbolFact } from '../model/facts';
import type { Project, Repository } from '../model/project';
import { mayOpen } from '../project/read-file';
import { documentId } from '../store/index-layout';
import { decodeText } from '../text/decode';
import { readBlobs, treeOf } from './commit-files';

/** One file as a commit has it. */
export interface PastFile {
  text: string;
  symbols: SymbolFact[];
  /** Of its syntax, and of its text. */
  fingerprints: (string | undefined)[];
}

/** Undefined where the commit has no such file, or the index would not read it. The path may come from a shared record. */
export async function fileAt(
  project: Project,
  repository: Repository,
  commit: string,
  path: string,
): Promise<PastFile | undefined> {
  const isPlain = !path.includes('\\') && path.split('/').every((part) => !/^\.{0,2}$/.test(part));
  if (!isPlain || !mayOpen(project, join(repository.root, path))) return undefined;
  const id = (await treeOf(repository, commit, path)).get(path);
  const [file] = (await readBlobs(repository, commit, id === undefined ? [] : [[path, id]])).files;
  const text = file?.bytes && decodeText(file.bytes);
  if (!file || text === undefined) return undefined;
  const outline = (await outlinesOf([file])).get(path);
  return { text, symbols: outline?.symbols ?? [], fingerprints: [outline?.fingerprint, outline?.textFingerprint] };
}

export async function symbolsOfFiles(files: readonly FileToParse[]): Promise<Map<string, SymbolFact[]>> {
  return new Map(Array.from(await outlinesOf(files), ([path, outline]) => [path, outline?.symbols ?? []]));
}

/** By path. The files are parsed as the index parses them, and not linked. */
async function outlinesOf(files: readonly FileToParse[]): Promise<Map<string, Outline | undefined>> {
  const parsed = await parseFiles(files.map((file) => [file, undefined]));
  return new Map(
    parsed.map(({ entry, documents }) => {
      const outline = documents?.find(({ id }) => id === documentId.outline(entry.key));
      return [entry.path, outline && (JSON.parse(outline.json) as Outline)];
    }),
  );
}
