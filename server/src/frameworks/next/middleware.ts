import { type Call, type ExternalValue, is, plainText, type Tracer, type Value } from '../api';
import { addAppMiddleware } from '../shared/guards/app-middleware';
import { fromColonSyntax, patternCovers } from '../shared/routing/patterns';
import { flattened, option, plainTextsIn } from '../shared/values';

/** `middleware.ts`, which Next.js 16 calls `proxy.ts`, guards the paths of its matcher if it can refuse. */
export function readMiddleware(tracer: Tracer, folder: string): void {
  const { file, evaluator } = tracer;
  const name = ['middleware', 'proxy', 'default'].find((it) => file.exports.has(it));
  if (name === undefined) return;
  const exported = (wanted: string): Value => evaluator.member({ kind: 'module', file }, wanted);
  const value = exported(name);
  const matchers = flattened(option(evaluator, exported('config'), 'matcher')).flatMap((it) =>
    plainTextsIn(is(it, 'object') ? it.get('source') : it),
  );
  const excluded = matchers.flatMap((it) => /^\/\(\(\?!(.*?)\)\.[*+]\)$/.exec(it)?.[1]?.split('|') ?? []);
  const isForAll = matchers.length === 0 || excluded.length > 0;
  addAppMiddleware(tracer, {
    name: name === 'default' ? 'middleware' : name,
    value,
    group: 'next',
    folder,
    only: isForAll ? undefined : matchers.map(fromColonSyntax),
    except: excluded.map((it) => `/${it.replace(/\\|\$$/g, '')}`),
  });
}

/** What Clerk's `createRouteMatcher(['/admin(.*)'])` says of a request whose path is known. */
export function matchedByClerk(call: Call, { path, call: made }: ExternalValue): Value | undefined {
  const requested = path === 'createRouteMatcher()' ? plainText(option(call.evaluator, call.at(0), 'url')) : undefined;
  if (requested === undefined) return undefined;
  return plainTextsIn(made?.at(0)).some((it) =>
    patternCovers(fromColonSyntax(it.replace(/\/?\(\.\*\)$/, '/*')), requested),
  );
}
