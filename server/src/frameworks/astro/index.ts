import { type Call, type CodeFile, codeFileAt, pathsUnder, plainText, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addMethodExports } from '../shared/routing/exported-handlers';
import { addFileScreen, pathOfFile, patternOfPlace, readFileMiddleware } from '../shared/routing/file-routes';
import { option } from '../shared/values';
import { astroActions } from './actions';

const PAGE = /^(|.*?\/)src\/pages\/(.*?)(?:(?<=\/)index)?\.(?:astro|[cm]?[jt]s)$/;

const MIDDLEWARE = /^(|.*?\/)src\/middleware(?:\/index)?\.[cm]?[jt]s$/;

const pages: Framework = {
  name: 'astro',
  language: 'javascript',
  packages: ['astro'],
  onFile(tracer) {
    readFileMiddleware(tracer, 'astro', 'astro', MIDDLEWARE, 'onRequest');
    const isHidden = /src\/pages\/(.*\/)?_/.test(tracer.file.path);
    const path = isHidden ? undefined : pathOfFile(tracer, 'astro', PAGE);
    if (tracer.file.path.endsWith('.astro')) addFileScreen(tracer, 'astro', path);
    else if (path !== undefined) addMethodExports(tracer, { framework: 'astro', path, guardGroups: ['astro'] }, 'ALL');
  },

  /** An integration adds routes whose files lie anywhere. */
  onCall(call, tracer) {
    const pattern = call.name === 'injectRoute' ? plainText(option(call.evaluator, call.at(0), 'pattern')) : undefined;
    const file = pattern === undefined ? undefined : entrypointOf(tracer, call);
    if (pattern === undefined || !file) return;
    const path = patternOfPlace(pattern);
    if (file.path.endsWith('.astro')) addFileScreen(tracer, 'astro', path, { file });
    else addMethodExports(tracer, { framework: 'astro', path, guardGroups: ['astro'] }, 'ALL', file);
  },
};

export const astro: Framework[] = [pages, astroActions];

/** The one file whose path ends with the text that is given, also to a function that resolves it. */
function entrypointOf(tracer: Tracer, { file, facts, evaluator, frame }: Call): CodeFile | undefined {
  const [options] = facts.args;
  const properties = typeof options === 'object' && options?.kind === 'object' ? options.properties : [];
  const [, written = null] = properties.find(([name]) => name === 'entrypoint') ?? [];
  const isResolved = typeof written === 'object' && written?.kind === 'call';
  const text = plainText(
    isResolved ? evaluator.callAt(frame, written.index).at(0) : evaluator.evaluate(written, frame),
  );
  if (text === undefined) return undefined;
  const ending = `/${text.replace(/^(\.\.?\/)+/, '')}`;
  const paths = tracer.remember(pages, () => pathsUnder(evaluator, file.repo, ''));
  const [path, ...others] = paths.filter((it) => `/${it}`.endsWith(ending));
  return path !== undefined && others.length === 0 ? codeFileAt(evaluator, file.repo, path) : undefined;
}
