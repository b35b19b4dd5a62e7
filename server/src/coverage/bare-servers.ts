import type { IndexedText } from '../changes/indexed-text';
import { semanticsOf } from '../languages/file-kinds';
import { keyOf } from '../model/ids';
import { type BlindSpot, blindSpot } from './blind-spot';

/** The words that such a file holds, which spare reading the others, and the line that gives it away. */
const SIGNS: [words: string, line: RegExp][] = [
  ['createServer url', /\bcreateServer\(\s*(async\s*)?(\(\s*\w+|function|\w+\s*=>)/],
  ['Deno serve', /\bDeno\.serve\(/],
  ['Bun serve', /\bBun\.serve\(/],
  ['fetch pathname', /\basync fetch\(\s*req(uest)?\b/],
  ['handler statusCode', /(\bexports\.|\bexport (const|async function) |\bdef (lambda_)?)handler\b/],
  ['handler req res', /\bexport default (async )?function handler\(\s*req\b/],
  ['BaseHTTPRequestHandler', /\bdef do_[A-Z]+\(/],
];

/** In a repository without routes: servers that have no router, and the handlers of serverless functions. */
export function bareServers(text: IndexedText): BlindSpot[] {
  const routed = new Set(text.index.surface().nodes.route.map(({ repo }) => repo));
  if (text.index.files().every(({ repo }) => routed.has(repo))) return [];
  return SIGNS.flatMap(([words, line]) =>
    text
      .filesWith(words)
      .filter(({ repo, role, path }) => !routed.has(repo) && role === 'source' && semanticsOf(path))
      .flatMap((file) => text.linesMatching(keyOf(file), line).slice(0, 1))
      .map(({ repo, path, line: at }) =>
        blindSpot(
          'route',
          path,
          { repo, path, line: at },
          'This seems to answer requests without a router, so its paths are not listed. Read it.',
        ),
      ),
  );
}
