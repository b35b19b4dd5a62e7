import { isMigration } from '../../frameworks/shared/tables/migrations/paths';
import { findTargets } from '../../graph/questions/find-target';
import { placeOf, type Target } from '../../graph/questions/target';
import { isTestPath } from '../../languages/file-kinds';
import { hasParser } from '../../languages/parsers';
import type { IndexedFile } from '../../model/graph';
import { keyOf } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import { readProjectFile } from '../../project/read-file';
import { stemOf } from '../../text/words';
import type { Checkout } from '../checkout';
import { type Draft, givesReason, statesRule } from './suggestion';

const COMMENT_LINE = /^\s*(?:\/\/+|\/\*+|\*(?!\/)|#(?![![]))\s?(.*?)\s*(?:\*\/)?$/;
const MARKER = /^(?:IMPORTANT|WARNING|CAUTION|CAREFUL|SECURITY|NOTE|NB)\b[:!\s-]*(?:that )?/i;
const ALARM = /\b(IMPORTANT|WARNING|CAUTION|SECURITY|DO NOT|MUST|NEVER)\b/;
const NO_KNOWLEDGE =
  /\b(TODO|FIXME|XXX|eslint|noqa|copyright|licen[cs]e|auto-?generated|do not edit|for now|temporar\w+)\b|@ts-|[;{]$|\?$/i;
/** A file with none of these has no such comment, and is not read. */
const CUE_WORDS = ['must', 'never', 'always', 'important', 'warning', 'sync', 'otherwise', 'careful'];
const MAX_NAMED = 2;

/** Comments that warn: they state a rule, and either give its reason, shout, or point at code elsewhere. */
export function fromComments({ project, index }: Checkout): Draft[] {
  const keys = new Set(CUE_WORDS.flatMap((word) => index.postings(stemOf(word)).map(({ key }) => key)));
  const files = [...keys].sort().flatMap((key) => index.file(key) ?? []);
  const isOwnCode = ({ role, language, path }: IndexedFile): boolean =>
    role === 'source' &&
    hasParser(language) &&
    !isMigration(path) &&
    !/(^|\/)_?(vendor\w*|third[-_]party|static|public)\//.test(path);
  return files.filter(isOwnCode).flatMap((file) =>
    commentsIn(readProjectFile(project, file.repo, file.path) ?? '').flatMap(({ text, line, endLine }): Draft[] => {
      if (!statesRule(text) || NO_KNOWLEDGE.test(text)) return [];
      const elsewhere = namedElsewhere(index, file, text);
      if (!givesReason(text) && !ALARM.test(text) && elsewhere.length === 0) return [];
      const subject = subjectAfter(index, file, endLine);
      const bonus = ALARM.test(text) ? 0.5 : 0;
      return subject
        ? [
            {
              claim: text.replace(MARKER, ''),
              targets: [subject, ...elsewhere],
              from: 'comment',
              source: `${file.path}:${line}`,
              bonus,
            },
          ]
        : [];
    }),
  );
}

/** Each paragraph of a comment that has its lines to itself, up to the tags of a doc comment. `endLine` is the whole comment's. */
function commentsIn(source: string): { text: string; line: number; endLine: number }[] {
  const comments: { text: string; line: number; endLine: number }[] = [];
  let paragraphs: typeof comments = [];
  let isInTags = false;
  for (const [at, content] of [...source.split('\n'), ''].entries()) {
    const text = /^\s*\*\/\s*$/.test(content) ? '' : COMMENT_LINE.exec(content)?.[1];
    if (text === undefined) {
      comments.push(...paragraphs.map((it) => ({ ...it, endLine: at })));
      [paragraphs, isInTags] = [[], false];
      continue;
    }
    isInTags ||= text.startsWith('@');
    const last = paragraphs.at(-1);
    if (!text || isInTags) continue;
    if (last?.endLine === at) Object.assign(last, { text: `${last.text} ${text}`, endLine: at + 1 });
    else paragraphs.push({ text, line: at + 1, endLine: at + 1 });
  }
  return comments;
}

/** The symbol that a comment stands above, or else the innermost one around it. */
function subjectAfter(index: ProjectIndex, file: IndexedFile, endLine: number): Target | undefined {
  const symbols = index.symbolsIn(file.key).filter(({ kind }) => kind !== 'module');
  const symbol =
    symbols.find(({ line }) => line === endLine + 1) ??
    symbols.findLast((it) => it.kind !== 'class' && it.line <= endLine && it.endLine > endLine);
  return symbol && { kind: 'symbol', symbol };
}

function namedElsewhere(index: ProjectIndex, file: IndexedFile, text: string): Target[] {
  const names = text.match(/[\w./-]+\.(?:[jt]sx?|py)\b|\b[a-zA-Z]\w*(?:[a-z][A-Z]|_[a-zA-Z])\w*/g) ?? [];
  const named = [...new Set(names)].flatMap((name) => {
    const found = findTargets(index, name).filter((it) => !isTestPath(placeOf(it).path));
    const [only] = found;
    const isTelling =
      only?.kind === 'file' ||
      (only?.kind === 'symbol' && only.symbol.kind !== 'property' && only.symbol.name === name);
    return found.length === 1 && only && isTelling && keyOf(placeOf(only)) !== file.key ? only : [];
  });
  return named.slice(0, MAX_NAMED);
}
