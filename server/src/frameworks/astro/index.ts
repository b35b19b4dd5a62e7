import type { Framework } from '../framework';
import { addMethodExports } from '../shared/routing/exported-handlers';
import { addFileScreen, pathOfFile, readFileMiddleware } from '../shared/routing/file-routes';

const PAGE = /^(|.*?\/)src\/pages\/(.*?)(?:(?<=\/)index)?\.(?:astro|[cm]?[jt]s)$/;

const MIDDLEWARE = /^(|.*?\/)src\/middleware(?:\/index)?\.[cm]?[jt]s$/;

export const astro: Framework = {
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
};
