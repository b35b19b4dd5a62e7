import fs from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { messageOf } from '../../model/errors';
import type { Project } from '../../model/project';
import { pathWithin, realPath, statIfPresent } from '../../platform/files';
import { MAX_FILE_BYTES } from '../../project/exclusions';
import { mayOpen } from '../../project/read-file';
import { decodeText } from '../../text/decode';
import { type RawText, rawTextOf } from '../../text/raw-text';
import { type BlockPlace, findBlock } from './block-edit';

export interface InstructionFile {
  /** Where the bytes lie, once links are followed. */
  path: string;
  /** For messages: relative to the project's root where it lies in there. */
  name: string;
  /** Absent if the file does not exist, or has a `problem`. */
  content?: { bytes: Buffer; raw: RawText; place: BlockPlace };
  /** Why it is left alone. */
  problem?: string;
}

const MOST_LINKS = 8;
const MOST_IMPORT_HOPS = 4;
/** A link could otherwise lead our text into a script or a configuration file. */
const PROSE_FILE = /\.(?:md|mdc|mdx|markdown|txt)$|^\.\w*rules$/i;

export function readInstructionFile(project: Project, requested: string, links = 0): InstructionFile {
  const path = realPath(requested);
  const nameOf = (file: string): string => pathWithin(project.root, file) ?? file;
  const refused = (problem: string): InstructionFile => ({ path, name: nameOf(requested), problem });
  const follow = (target: string): InstructionFile =>
    links < MOST_LINKS
      ? readInstructionFile(project, resolve(dirname(path), target), links + 1)
      : refused('is a loop of links');

  if (!mayOpen(project, requested) || !mayOpen(project, path))
    return refused('is excluded, or leads out of the project');
  if (!PROSE_FILE.test(basename(path))) return refused('leads to a file that holds no instructions');
  const stats = statIfPresent(path, { followLinks: false });
  if (!stats) return { path, name: nameOf(path) };
  // Its target does not exist yet.
  if (stats.isSymbolicLink()) return follow(fs.readlinkSync(path));
  if (!stats.isFile()) return refused('is not a file');
  if (stats.size > MAX_FILE_BYTES) return refused('is larger than 1 MB');
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(path);
  } catch (error) {
    return refused(`cannot be read (${messageOf(error)})`);
  }
  const raw = rawTextOf(bytes);
  if (!raw) return refused('is not text');
  // Where git cannot make links, it writes the link's target into a plain file.
  if (/^[\w./-]+\.md$/.test(raw.text)) return follow(raw.text);
  return { path, name: nameOf(path), content: { bytes, raw, place: findBlock(raw.text) } };
}

/** The file and all that it pulls in with `@path`, as Claude Code and Gemini CLI do. */
export function withImports(project: Project, file: InstructionFile): InstructionFile[] {
  const reached = new Map([[file.path, file]]);
  let newest = [file];
  for (let hop = 0; hop < MOST_IMPORT_HOPS; hop++) {
    newest = newest.flatMap(importsOf).flatMap((path) => {
      const imported = reached.has(path) ? undefined : readInstructionFile(project, path);
      if (!imported?.content || reached.has(imported.path)) return [];
      reached.set(imported.path, imported);
      return [imported];
    });
  }
  return [...reached.values()];
}

function importsOf({ path, content }: InstructionFile): string[] {
  const prose = (content ? (decodeText(content.bytes) ?? '') : '').replace(
    /(```|~~~)[^]*?(?:\1|$)|`[^`\n]*`|<!--[^]*?(?:-->|$)/g,
    '',
  );
  return [...prose.matchAll(/(?<!\S)@(\S+\.md)(?!\S)/gi)].map(([, target = '']) => resolve(dirname(path), target));
}
