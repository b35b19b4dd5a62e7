/** A formatter puts a long call's URL on one of the next lines. */
const LINES_AFTER_CALL = 3;
const STRING_LITERAL = /(["'`])((?:\\.|(?!\1)[^\\])*)\1/g;

/** Whether the literal's fixed parts of a path stand in the URL, in order. */
function isPartOf(url: string, literal: string): boolean {
  const segments = url.split(/[/?]/);
  const [path = ''] = literal
    .replace(/\$?\{[^}]*\}/g, '{}')
    .replace(/^\w+:\/\/[^/]*/, '')
    .split('?');
  const fixed = path.split('/').filter((segment) => segment && !segment.includes('{'));
  let from = 0;
  return path.includes('/') || fixed.length > 0
    ? fixed.every((segment) => (from = segments.indexOf(segment, from) + 1) > 0)
    : false;
}

/** The string literal at a column of a line, with the requests whose URL it spells. */
export function requestAt<Request extends { line: number; url: string }>(
  all: Request[],
  line: number,
  text: string,
  column: number,
): { start: number; end: number; requests: Request[] } | undefined {
  const near = all.filter((request) => request.line <= line && line <= request.line + LINES_AFTER_CALL);
  if (near.length === 0) return undefined;
  const literal = [...text.matchAll(STRING_LITERAL)].find(
    ({ index, 0: whole }) => index <= column && column < index + whole.length,
  );
  if (!literal) return undefined;
  const spelled = near.filter((request) => isPartOf(request.url, literal[2]!));
  const nearest = Math.max(...spelled.map((request) => request.line));
  const requests = spelled.filter((request) => request.line === nearest);
  return requests.length > 0 ? { start: literal.index, end: literal.index + literal[0].length, requests } : undefined;
}
