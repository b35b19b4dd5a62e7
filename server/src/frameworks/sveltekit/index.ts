import { type Call, HOLE, keysOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { folderSetting, noteBasePath, placeIn } from '../shared/applications';
import { attribute, hasAttribute } from '../shared/elements';
import { addEntry, addSend } from '../shared/entries/findings';
import { guardsAround } from '../shared/guards/layers';
import {
  addExportedScreen,
  addMethodExports,
  exportedHandler,
  guardsOfParts,
  layoutsAround,
} from '../shared/routing/exported-handlers';
import { addFileScreen, patternOfPlace, readFileMiddleware } from '../shared/routing/file-routes';
import { handlerOf } from '../shared/routing/handlers';
import { option, plainTextsIn } from '../shared/values';
import { remoteFunctions } from './remote-functions';

const PACKAGE = '@sveltejs/kit';
const SVELTEKIT = { name: 'svelte', packages: [PACKAGE] };
const LAYOUT_FILES = ['+layout.server.ts', '+layout.server.js', '+layout.ts', '+layout.js'];
const ROUTES_FOLDER = /^(.*?\/)?routes\//;
const HOOKS_FILE = /\/hooks\.server\.[jt]s$/;
const framework = 'sveltekit';
const guardGroups = [framework];

const files: Framework = {
  name: framework,
  language: 'javascript',
  packages: [PACKAGE],

  /** `resolve('/books/[id]', { id })` gives a route's path, and so does `resolve('books/7')`. */
  libraryResult(call, { module, name = '' }) {
    const id = module === '$app/paths' && /^resolve(Route)?$/.test(name) ? call.at(0) : undefined;
    if (typeof id !== 'string') return undefined;
    if (/^\w/.test(id)) return `/${id}`;
    return id.replace(/\/\([\w-]+\)/g, '').replace(/\[+[^\]]+\]+/g, HOLE);
  },

  onFile(tracer) {
    noteBasePath(tracer, SVELTEKIT, ['kit', 'paths', 'base']);
    const hooks = HOOKS_FILE.test(tracer.file.path) ? placeIn(tracer, SVELTEKIT, () => ['src/']) : undefined;
    if (hooks && !hooks.inside.includes('/')) readFileMiddleware(tracer, framework, hooks.home, 'handle');
    const path = pathOfRoute(tracer);
    const name = tracer.file.path.replace(/.*\//, '');
    if (path === undefined) return;
    if (/^\+page(@.*)?\.svelte$/.test(name)) addPage(tracer, path);
    else if (/^\+server\.[jt]s$/.test(name)) addMethodExports(tracer, { framework, path, guardGroups }, 'fallback');
    else if (/^\+page(\.server)?\.[jt]s$/.test(name)) {
      addExportedScreen(tracer, exportedHandler(tracer, 'load'), { framework, path, guardGroups, isAuxiliary: true });
      addActions(tracer, path);
    }
  },

  onElement(element, tracer) {
    for (const target of actionsOf(element)) {
      const page = pathOfRoute(tracer);
      const [path = '', action = 'default'] = target.split('?/');
      const name = `${path || page}?/${action.replace(/&.*/, '')}`;
      if (path || page) addSend(tracer, element, { entry: 'action', name });
    }
  },
};

export const sveltekit: Framework[] = [files, remoteFunctions];

/** The path of the folder that the traced file lies in. */
function pathOfRoute(tracer: Tracer): string | undefined {
  const foldersOf = (config: Value): string[] => {
    const folders = option(tracer.evaluator, option(tracer.evaluator, config, 'kit'), 'files') ?? null;
    const source = folderSetting(tracer, folders, 'src') ?? 'src/';
    return [folderSetting(tracer, folders, 'routes') ?? `${source}routes/`];
  };
  const mayBeRoute = /\/routes\/|\/\+[^/]*$/.test(tracer.file.path);
  const place = mayBeRoute ? placeIn(tracer, SVELTEKIT, foldersOf) : undefined;
  return place && patternOfPlace(place.inside.replace(/[^/]*$/, ''));
}

function addPage(tracer: Tracer, path: string): void {
  const layouts = layoutsAround(tracer, ROUTES_FOLDER, LAYOUT_FILES, 'load');
  const shown = layoutsAround(tracer, ROUTES_FOLDER, ['+layout.svelte'], 'default');
  const runs = [...layouts, ...shown].flatMap(({ handler }) => handler ?? []);
  addFileScreen(tracer, framework, path, { guards: guardsOfParts(tracer, layouts), runs });
}

function addActions(tracer: Tracer, path: string): void {
  const { evaluator } = tracer;
  const actions = exportedHandler(tracer, 'actions')?.value ?? null;
  for (const key of keysOf(evaluator, actions)) {
    const action = evaluator.member(actions, key);
    const handling = { handler: handlerOf(action), guards: guardsAround(tracer, action) };
    addEntry(tracer, undefined, { entry: 'action', name: `${path}?/${key}`, framework, guardGroups, ...handling });
  }
}

/** A form that posts without an `action` submits to its own page. */
function actionsOf(element: Call): string[] {
  const { facts } = element;
  const written = (name: string): string[] => plainTextsIn(attribute(element, name));
  if (facts.callee !== 'form') return written('formaction').filter((it) => it.includes('?/'));
  const isPost = written('method').some((it) => it.toUpperCase() === 'POST');
  return hasAttribute(facts, 'action')
    ? written('action').filter((it) => it.includes('?/') || isPost)
    : isPost
      ? ['']
      : [];
}
