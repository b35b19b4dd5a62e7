import { plainText } from '../api';
import type { Framework } from '../framework';
import { folderSetting, noteBasePath, placeIn } from '../shared/applications';
import { addMethodExports } from '../shared/routing/exported-handlers';
import { addFileScreen, fileNamedBy, patternOfPlace, readFileMiddleware } from '../shared/routing/file-routes';
import { option } from '../shared/values';
import { astroActions } from './actions';

const ASTRO = { name: 'astro', packages: ['astro'] };
const PAGE = /^pages\/(.*?)(?:(?<=\/)index)?\.(?:astro|[cm]?[jt]s)$/;
const MIDDLEWARE = /^middleware(?:\/index)?\.[cm]?[jt]s$/;

const pages: Framework = {
  name: 'astro',
  language: 'javascript',
  packages: ['astro'],
  onFile(tracer) {
    noteBasePath(tracer, ASTRO, ['base']);
    if (!/\/(pages\/|middleware)/.test(tracer.file.path)) return;
    const { home = '', inside = '' } =
      placeIn(tracer, ASTRO, (config) => [folderSetting(tracer, config, 'srcDir') ?? 'src/', 'src/']) ?? {};
    if (MIDDLEWARE.test(inside)) readFileMiddleware(tracer, 'astro', home, 'onRequest');
    const place = inside.includes('/_') ? undefined : PAGE.exec(inside)?.[1];
    if (place === undefined) return;
    const path = patternOfPlace(place);
    if (tracer.file.path.endsWith('.astro')) addFileScreen(tracer, 'astro', path);
    else addMethodExports(tracer, { framework: 'astro', path, guardGroups: ['astro'] }, 'ALL');
  },

  /** An integration adds routes whose files lie anywhere. */
  onCall(call, tracer) {
    const pattern = call.name === 'injectRoute' ? plainText(option(call.evaluator, call.at(0), 'pattern')) : undefined;
    const file = pattern === undefined ? undefined : fileNamedBy(tracer, call, 'entrypoint');
    if (pattern === undefined || !file) return;
    const path = patternOfPlace(pattern);
    if (file.path.endsWith('.astro')) addFileScreen(tracer, 'astro', path, { file });
    else addMethodExports(tracer, { framework: 'astro', path, guardGroups: ['astro'] }, 'ALL', file);
  },
};

export const astro: Framework[] = [pages, astroActions];
