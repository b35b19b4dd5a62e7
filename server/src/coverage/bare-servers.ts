import type { IndexedText } from '../changes/indexed-text';
import { semanticsOf } from '../languages/file-kinds';
import { keyOf, placeOnly } from '../model/ids';
import { type BlindSpot, blindSpot } from './blind-spot';

/** The words that such a file holds, which spare reading the others, and the line that gives it away. */
type Sign = [words: string, line: RegExp];

const BARE_SERVERS: Sign[] = [
  ['createServer url', /\bcreateServer\(\s*(async\s*)?(\(\s*\w+|function|\w+\s*=>)/],
  ['Deno serve', /\bDeno\.serve\(/],
  ['Bun serve', /\bBun\.serve\(/],
  ['fetch pathname', /\basync fetch\(\s*req(uest)?\b/],
  ['handler statusCode', /(\bexports\.|\bexport (const|async function) |\bdef (lambda_)?)handler\b/],
  ['handler req res', /\bexport default (async )?function handler\(\s*req\b/],
  ['BaseHTTPRequestHandler', /\bdef do_[A-Z]+\(/],
];

const APPLICATIONS: Sign[] = [
  ['express listen', /=\s*express\(\)/],
  ['Koa', /=\s*new Koa\(/],
  ['fastify', /=\s*[fF]astify\(/],
  ['Hono', /=\s*new Hono[(<]/],
  ['FastAPI', /=\s*(fastapi\.)?FastAPI\(/],
  ['Flask', /=\s*(flask\.)?Flask\(/],
];

/**
 * In a repository without routes: servers that have no router, the handlers of serverless functions, and applications
 * whose routes are all added in some way that we do not follow.
 */
export function bareServers(text: IndexedText): BlindSpot[] {
  const routed = new Set(text.index.surface().nodes.route.map(({ repo }) => repo));
  if (text.index.files().every(({ repo }) => routed.has(repo))) return [];
  const spotsOf = (signs: readonly Sign[], message: string): BlindSpot[] =>
    signs.flatMap(([words, line]) =>
      text
        .filesWith(words)
        .filter(({ repo, role, path }) => !routed.has(repo) && role === 'source' && semanticsOf(path))
        .flatMap((file) => text.linesMatching(keyOf(file), line).slice(0, 1))
        .map((at) => blindSpot('route', at.path, placeOnly(at), message)),
    );
  return [
    ...spotsOf(BARE_SERVERS, 'This seems to answer requests without a router, so its paths are not listed. Read it.'),
    ...spotsOf(APPLICATIONS, 'An application is made here, but none of its routes was found. Read how they are added.'),
  ];
}
