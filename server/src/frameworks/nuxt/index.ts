import type { Guard } from '../../model/surface';
import { codeFileAt, is, known, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { guardsAmong } from '../shared/guards/layers';
import { isRequest, PATH } from '../shared/guards/picking/request-parts';
import { addExportedRoute, exportedHandler } from '../shared/routing/exported-handlers';
import { addFileScreen, pathOfFile, readFileMiddleware } from '../shared/routing/file-routes';
import { option, plainTextsIn } from '../shared/values';
import { autoImported } from './auto-imports';

const PAGE = /^(|.*?\/)(?:app\/|src\/)?pages\/(.*?)(?:(?<=\/)index)?\.vue$/;
const SERVER_ROUTE =
  /^(|.*?\/)(?:src\/)?server\/(?:routes\/|(?=api\/))(.*?)(?:(?<=\/)index)?(?:\.(?:get|post|put|patch|delete|head|options))?\.[cm]?[jt]s$/;
const MIDDLEWARE = /^(|.*?\/)(?:src\/)?server\/middleware\/[^/]+\.[cm]?[jt]s$/;
const TASK = /(?:^|\/)server\/tasks\/(.+)\.[cm]?[jt]s$/;
const KEEPS_OUT = /^(?!.*(guest|unauth|no-?auth)).*(auth|admin|protected|logged|permission|role)/i;
const METHOD_SUFFIX = /\.(get|post|put|patch|delete|head|options)\.[cm]?[jt]s$/;

export const nuxt: Framework = {
  name: 'nuxt',
  language: 'javascript',
  packages: ['nuxt', 'nitropack', 'nitro'],
  globalValue: autoImported,

  resultOf: (call) => (call.name === 'getRequestURL' && isRequest(call.at(0)) ? PATH : undefined),

  onCall(call, tracer) {
    for (const name of call.name === 'runTask' ? plainTextsIn(call.at(0)) : [])
      addSend(tracer, call, { entry: 'job', name });
  },

  onFile(tracer) {
    readTask(tracer);
    readFileMiddleware(tracer, 'nuxt', 'nuxt', MIDDLEWARE, 'default');
    // Version 2 writes a parameter as `_id`.
    const page = pathOfFile(tracer, 'nuxt', PAGE)?.replace(/(?<=\/)_(\w+)/g, '{$1}');
    // Nuxt names `/users/{id}` `users-id`.
    const aliases = [page?.match(/[\w-]+/g)?.join('-') ?? 'index'];
    if (page !== undefined) addFileScreen(tracer, 'nuxt', page, { aliases, guards: guardsOfPage(tracer) });
    const [path] = ['nuxt', 'nitropack', 'nitro'].flatMap((it) => pathOfFile(tracer, it, SERVER_ROUTE) ?? []);
    if (path === undefined) return;
    const exported = exportedHandler(tracer, 'default');
    const isSocket = is(exported?.value, 'external') && exported.value.parent?.name === 'defineWebSocketHandler';
    const method = isSocket ? 'WS' : (METHOD_SUFFIX.exec(tracer.file.path)?.[1]?.toUpperCase() ?? 'ANY');
    const settings = is(exported?.value, 'external') ? exported.value.call?.at(0) : undefined;
    // h3 renamed the option in version 2.
    for (const name of ['onRequest', 'middleware'])
      exported?.guards.push(...guardsAmong(tracer, option(tracer.evaluator, settings, name)));
    addExportedRoute(tracer, exported, { framework: 'nuxt', method, path, guardGroups: ['nuxt'] });
  },
};

/** Nitro names a task for where it lies. */
function readTask(tracer: Tracer): void {
  const name = TASK.exec(tracer.file.path)?.[1]?.replaceAll('/', ':');
  const handler = name && exportedHandler(tracer, 'default')?.handler;
  if (name && handler) addEntry(tracer, undefined, { entry: 'job', name, framework: 'nuxt', handler });
}

/** The route middleware that `definePageMeta` names, as far as its code or its name says that it keeps strangers out. */
function guardsOfPage(tracer: Tracer): Guard[] {
  const { file, evaluator } = tracer;
  const calls = file.code.calls.map((_, index) => evaluator.callAt(evaluator.moduleFrame(file), index));
  const meta = calls.find(({ name }) => name === 'definePageMeta')?.at(0);
  const names = plainTextsIn(option(evaluator, meta, 'middleware'));
  const home = file.path.replace(/(^|\/)pages\/.*/, '$1');
  return names.flatMap((name) => {
    const own = ['ts', 'js']
      .map((it) => codeFileAt(evaluator, file.repo, `${home}middleware/${name}.${it}`))
      .find(Boolean);
    const defined = own && known(evaluator.member({ kind: 'module', file: own }, 'default'));
    const [guard] = guardsAmong(tracer, is(defined, 'external') ? defined.call?.at(0) : defined);
    return guard || KEEPS_OUT.test(name) ? { ...guard, name } : [];
  });
}
