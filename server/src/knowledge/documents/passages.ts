import { posix } from 'node:path';
import { findTargets } from '../../graph/questions/find-target';
import { type Target, targetText } from '../../graph/questions/target';
import { routeShape } from '../../graph/route-matching';
import { isTestPath } from '../../languages/file-kinds';
import type { IndexedFile, SymbolNode } from '../../model/graph';
import { type FileKey, fileKey, keyOf, type Location, splitSymbolId } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { entriesOf, type Entry } from '../../model/surface';
import { readProjectFile } from '../../project/read-file';
import { compareText } from '../../text/order';
import { redactSecrets } from '../../text/redact';
import { oneLine, shorten } from '../../text/shorten';
import { termsOf } from '../../text/words';
import type { Checkout } from '../checkout';
import { isInstructionFile } from './instruction-files';
import { type Reference, referencesIn } from './references';

/** A paragraph, list item or table row of a document, and the parts of the project that it names. */
export interface DocumentPassage extends Location {
  text: string;
  subjects: Target[];
}

/** As answers quote it. */
export interface QuotedPassage extends Location {
  text: string;
  /** What it names, as a target. */
  about: string;
}

const MAX_QUOTED = 400;
const MAX_DOCUMENTS = 12;
const MAX_TARGETS = 60;
/** What tells of the past is no statement about today's code. */
const HISTORY = /(^|\/)(change(log|s)|history|release[^/]*|news|blog|\.changeset)(\/|[^/]*$)/i;
const OPENS_A_BLOCK = /^\s*([-*+] |\d+[.)] |\||#)/;

export function isTeamDocument({ path, language, role }: IndexedFile): boolean {
  if (role !== 'document' && role !== 'data') return false;
  const isOurSkill = path.endsWith('ai-context-engine/SKILL.md');
  return (language === 'markdown' || isInstructionFile(path)) && !HISTORY.test(path) && !isOurSkill;
}

/** Instruction files come first, then decision records. */
export function authorityOf(path: string): number {
  return isInstructionFile(path) ? 2 : /\badrs?\b|decisions|contributing|architecture/i.test(path) ? 1 : 0;
}

/** With `isWanted`, only the lines, and the references in them, whose text it takes are looked at. */
export function passagesIn(
  { project, index }: Pick<Checkout, 'project' | 'index'>,
  { repo, path }: IndexedFile,
  isWanted: (text: string) => boolean = () => true,
): DocumentPassage[] {
  const text = readProjectFile(project, repo, path) ?? '';
  const references = referencesIn(text, isWanted).filter((reference) => isWanted(reference.text));
  return (references.length > 0 ? proseBlocks(text) : []).flatMap(({ line, lines }) => {
    const inside = references.filter((it) => it.line >= line && it.line < line + lines.length);
    const subjects = inside.flatMap((reference) => subjectOf(index, { repo, path }, reference) ?? []);
    const quoted = oneLine(
      lines
        .join(' ')
        .replace(/^\s*([-*+]|\d+[.)]) /, '')
        .replace(/(`[^`]*`)|\*\*/g, '$1'),
    );
    return subjects.length > 0 ? { repo, path, line, text: redactSecrets(quoted), subjects } : [];
  });
}

/** The passages that name any of the targets, the most authoritative first. */
export function passagesAbout(checkout: Pick<Checkout, 'project' | 'index'>, all: readonly Target[]): QuotedPassage[] {
  const { index } = checkout;
  const targets = new Map(all.slice(0, MAX_TARGETS).map((it) => [targetText(it, true), it]));
  const words = [...new Set(Array.from(targets.values(), wordFor))].filter(Boolean);
  const documents = documentsWith(index, words);
  const best = documents.sort((a, b) => authorityOf(b.path) - authorityOf(a.path) || compareText(a.key, b.key));
  return best.slice(0, MAX_DOCUMENTS).flatMap((document) =>
    passagesIn(checkout, document, (text) => words.some((word) => text.includes(word))).flatMap(
      ({ subjects, text, ...place }) => {
        const subject = subjects.find((it) => targets.has(targetText(it, true)));
        return subject ? { ...place, text: shorten(text, MAX_QUOTED), about: targetText(subject) } : [];
      },
    ),
  );
}

/** A file, and what a document could name in it. */
export function targetsInFile(index: ProjectIndex, file: IndexedFile): Target[] {
  const symbols = index.symbolsIn(file.key).filter(({ kind, exported }) => exported ?? kind === 'method');
  const isHere = (entry: Entry): boolean =>
    keyOf(entry) === file.key || splitSymbolId(entry.handler ?? '')?.key === file.key;
  const { nodes } = index.surface();
  return [
    { kind: 'file', file },
    ...entriesOf(index.surface())
      .filter(isHere)
      .map((entry): Target => ({ kind: 'entry', entry })),
    ...nodes.table.filter((table) => keyOf(table) === file.key).map((table): Target => ({ kind: 'table', table })),
    ...symbols.map((symbol): Target => ({ kind: 'symbol', symbol })),
  ];
}

/** What a document must spell to name it. */
function wordFor(target: Target): string {
  if ('file' in target) return target.kind === 'file' ? posix.basename(target.file.path) : '';
  if (target.kind === 'symbol') return target.symbol.name;
  if (target.kind !== 'entry') return target.table.name;
  return target.entry.name.split(/[/ ]/).findLast((part) => !part.includes('{')) ?? '';
}

/** Those that hold every term of one of the words. The words of one file share many terms. */
function documentsWith(index: ProjectIndex, words: readonly string[]): IndexedFile[] {
  const documents = new Map(
    index
      .files()
      .filter(isTeamDocument)
      .map((file) => [file.key, file]),
  );
  const byTerm = new Map<string, FileKey[]>();
  const holding = (term: string): FileKey[] => {
    if (!byTerm.has(term))
      byTerm.set(
        term,
        index.postings(term).flatMap(({ key }) => (documents.has(key) ? key : [])),
      );
    return byTerm.get(term) ?? [];
  };
  const holdingAll = (terms: string[]): FileKey[] => {
    // The longest is likely the rarest, and mostly no document has it.
    const [first, ...others] = terms.toSorted((a, b) => b.length - a.length);
    return first === undefined
      ? []
      : holding(first).filter((key) => others.every((term) => holding(term).includes(key)));
  };
  const keys = new Set(words.flatMap((word) => holdingAll(termsOf(word))));
  return [...keys].flatMap((key) => documents.get(key) ?? []);
}

/** Undefined unless it names exactly one thing. */
function subjectOf(
  index: ProjectIndex,
  document: { repo: string; path: string },
  { kind, text, method, hint }: Reference,
): Target | undefined {
  const only = (found: Target[]): Target | undefined => (found.length === 1 ? found[0] : undefined);
  if (kind === 'route') {
    const shape = routeShape(text.replace(/(?<=\/)(:\w+|\[+[^\]]+\]+|<[^>]+>)/g, '{param}'));
    const routes = index
      .surface()
      .nodes.route.filter((it) => routeShape(it.pattern) === shape && [it.method, undefined].includes(method));
    return only(routes.map((entry) => ({ kind: 'entry', entry })));
  }
  if (kind === 'path') {
    const folders = [posix.dirname(document.path), ...(text.includes('/') ? ['.'] : [])];
    const [file] = folders.flatMap((folder) => index.file(fileKey(document.repo, posix.join(folder, text))) ?? []);
    return file?.role === 'source' ? { kind: 'file', file } : undefined;
  }
  if (kind !== 'name') return undefined;
  const surface =
    only(findTargets(index, `env:${text}`)) ??
    (hint === 'table' || /[._]/.test(text) ? only(findTargets(index, `table:${text}`)) : undefined);
  const isMeant = (it: SymbolNode): boolean =>
    `.${it.qualifiedName}`.endsWith(`.${text}`) &&
    it.kind !== 'module' &&
    (it.kind !== 'property' || text.includes('.')) &&
    !isTestPath(it.path);
  const symbols = index.symbolsNamed(text.slice(text.lastIndexOf('.') + 1)).filter(isMeant);
  return surface ?? only(symbols.map((symbol) => ({ kind: 'symbol', symbol })));
}

function proseBlocks(text: string): { line: number; lines: string[] }[] {
  const blocks: { line: number; lines: string[] }[] = [];
  let isInCode = false;
  for (const [at, content] of text.split('\n').entries()) {
    const isFence = /^\s*(```|~~~)/.test(content);
    if (isFence) isInCode = !isInCode;
    if (isFence || isInCode || !content.trim() || content.startsWith('#')) continue;
    const last = blocks.at(-1);
    if (last && last.line + last.lines.length === at + 1 && !OPENS_A_BLOCK.test(content)) last.lines.push(content);
    else blocks.push({ line: at + 1, lines: [content] });
  }
  return blocks;
}
