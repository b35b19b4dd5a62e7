import { is } from '../api';
import type { Framework } from '../framework';
import { addExportedRoute, exportedHandler } from '../shared/routing/exported-handlers';
import { addFileScreen, pathOfFile, readFileMiddleware } from '../shared/routing/file-routes';
import { autoImported } from './auto-imports';

const PAGE = /^(|.*?\/)(?:app\/|src\/)?pages\/(.*?)(?:(?<=\/)index)?\.vue$/;
const SERVER_ROUTE =
  /^(|.*?\/)(?:src\/)?server\/(?:routes\/|(?=api\/))(.*?)(?:(?<=\/)index)?(?:\.(?:get|post|put|patch|delete|head|options))?\.[cm]?[jt]s$/;
const MIDDLEWARE = /^(|.*?\/)(?:src\/)?server\/middleware\/[^/]+\.[cm]?[jt]s$/;
const METHOD_SUFFIX = /\.(get|post|put|patch|delete|head|options)\.[cm]?[jt]s$/;

export const nuxt: Framework = {
  name: 'nuxt',
  language: 'javascript',
  packages: ['nuxt', 'nitropack', 'nitro'],
  globalValue: autoImported,

  onFile(tracer) {
    readFileMiddleware(tracer, 'nuxt', 'nuxt', MIDDLEWARE, 'default');
    // Version 2 writes a parameter as `_id`.
    const page = pathOfFile(tracer, 'nuxt', PAGE)?.replace(/(?<=\/)_(\w+)/g, '{$1}');
    // Nuxt names `/users/{id}` `users-id`.
    addFileScreen(tracer, 'nuxt', page, [page?.match(/[\w-]+/g)?.join('-') ?? 'index']);
    const [path] = ['nuxt', 'nitropack', 'nitro'].flatMap((it) => pathOfFile(tracer, it, SERVER_ROUTE) ?? []);
    if (path === undefined) return;
    const exported = exportedHandler(tracer, 'default');
    const isSocket = is(exported?.value, 'external') && exported.value.parent?.name === 'defineWebSocketHandler';
    const method = isSocket ? 'WS' : (METHOD_SUFFIX.exec(tracer.file.path)?.[1]?.toUpperCase() ?? 'ANY');
    addExportedRoute(tracer, exported, { framework: 'nuxt', method, path, guardGroups: ['nuxt'] });
  },
};
