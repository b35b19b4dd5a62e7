import type { Project } from '../../model/project';
import type { ProjectIndex } from '../../model/project-index';
import { readProjectFile } from '../../project/read-file';
import { escapePattern } from '../../text/patterns';
import { termsOf } from '../../text/words';

const COMMENTS = /\/\*[^]*?\*\/|(?<![:'"\w])(\/\/|# ).*/g;

/** Matches any of the words, where it is no part of a longer name. */
export function wordPattern(words: readonly string[], flags?: string): RegExp {
  return new RegExp(`(?<![\\w$])(${words.map(escapePattern).join('|')})(?![\\w$])`, flags);
}

/** Whether any source has the word outside its comments. One that is too common to be indexed is everywhere. */
export function isInCode(project: Project, index: ProjectIndex, word: string): boolean {
  return sourceHas(project, index, word, wordPattern([word])) ?? true;
}

/** Whether any source has a string that is exactly this path, or that begins with this folder. */
export function isStringInCode(project: Project, index: ProjectIndex, path: string): boolean {
  const end = path.endsWith('/') ? '' : '\\1';
  return sourceHas(project, index, path, new RegExp(`(['"\`])(\\./)?${escapePattern(path)}${end}`)) ?? false;
}

/** The search index narrows down where to look. */
function sourceHas(project: Project, index: ProjectIndex, text: string, pattern: RegExp): boolean | undefined {
  const [rarest, ...others] = termsOf(text)
    .map((term) => new Set(index.postings(term).map(({ key }) => key)))
    .sort((a, b) => a.size - b.size);
  const candidates = rarest && [...rarest].filter((key) => others.every((keys) => keys.has(key)));
  return candidates?.some((key) => {
    const file = index.file(key);
    const source =
      file?.role === 'source' || file?.role === 'generated'
        ? readProjectFile(project, file.repo, file.path)
        : undefined;
    return source?.includes(text) && pattern.test(source.replace(COMMENTS, ''));
  });
}
