import { END_MARKER, START_MARKER } from '../../model/markers';
import { BLOCK_LINES } from './block';

export type BlockPlace =
  | { state: 'absent' }
  | { state: 'broken'; line: number; problem: string }
  /** From the start marker's first character to the end marker's last. */
  | { state: 'present'; start: number; end: number };

const LINE_END = /\r\n|\r|\n/;
const FRONT_MATTER = /^---[ \t]*(?:\r\n?|\n)(?:[^]*?[\r\n])??---[ \t]*(?:\r\n?|\n)/;
const TITLE = /^# [^\r\n]*(?:\r\n?|\n){1,2}/;

/** Markers in code, as in a page that explains them, do not count. */
export function findBlock(text: string): BlockPlace {
  const bodyStart = FRONT_MATTER.exec(text)?.[0].length ?? 0;
  let start: { offset: number; line: number } | undefined;
  let end: number | undefined;
  let fence = '';
  let line = 0;
  for (const { 1: content = '', index } of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    if (index < bodyStart) continue;
    const broken = (problem: string): BlockPlace => ({ state: 'broken', line, problem });
    const bare = content.trim();
    const run = /^(?:`{3,}(?!.*`)|~{3,})/.exec(bare)?.[0];
    if (fence) {
      if (run === bare && run.startsWith(fence)) fence = '';
    } else if (run) {
      fence = run;
    } else if (bare === START_MARKER) {
      if (start) return broken('a second start marker');
      start = { offset: index + content.indexOf(START_MARKER), line };
    } else if (bare === END_MARKER) {
      if (!start || end !== undefined) return broken('an end marker without a start');
      end = index + content.indexOf(END_MARKER) + END_MARKER.length;
    } else if (/(?<!`)<!--\s*ai-context-engine:\s*(?:start|end)/i.test(bare)) {
      return broken('a marker that is altered or shares its line');
    }
  }
  if (!start) return { state: 'absent' };
  if (end === undefined) return { state: 'broken', line: start.line, problem: 'a start marker without an end' };
  return { state: 'present', start: start.offset, end };
}

export function newFileText(): string {
  return `${BLOCK_LINES.join('\n')}\n`;
}

/** Adds the block, or brings it up to date. It goes near the top, as agents cut long files short. */
export function withBlock(text: string, place: Exclude<BlockPlace, { state: 'broken' }>): string {
  if (place.state === 'present') {
    const block = BLOCK_LINES.join(lineEndOf(text.slice(place.start)));
    return text.slice(0, place.start) + block + text.slice(place.end);
  }
  const lineEnd = lineEndOf(text);
  const afterFrontMatter = FRONT_MATTER.exec(text)?.[0].length ?? 0;
  const at = afterFrontMatter + (TITLE.exec(text.slice(afterFrontMatter))?.[0].length ?? 0);
  return text.slice(0, at) + [...BLOCK_LINES, '', ''].join(lineEnd) + text.slice(at);
}

/** Takes out exactly what `withBlock` put in. Undefined if that was the whole of a file that we made. */
export function withoutBlock(text: string, place: Extract<BlockPlace, { state: 'present' }>): string | undefined {
  const lineEnd = lineEndOf(text.slice(place.start));
  let rest = text.slice(place.end);
  if (place.start === 0 && rest === lineEnd) return undefined;
  for (let taken = 0; taken < 2 && rest.startsWith(lineEnd); taken++) rest = rest.slice(lineEnd.length);
  return text.slice(0, place.start) + rest;
}

function lineEndOf(text: string): string {
  return LINE_END.exec(text)?.[0] ?? '\n';
}
