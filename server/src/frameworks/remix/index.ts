import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { CallFact } from '../../model/code-facts';
import { dependsOn as dependencyOn, folderOf } from '../../model/dependencies';
import { NAMED_ROUTE } from '../../model/surface';
import {
  type CodeFile,
  codeFileAt,
  is,
  type ObjectValue,
  pathsUnder,
  plainText,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { dependsOn, folderSetting, noteBasePath, placeIn } from '../shared/applications';
import { attribute, hasAttribute } from '../shared/elements';
import { addRequest } from '../shared/requests/findings';
import { addExportedRoute, addExportedScreen, exportedHandler, METHODS } from '../shared/routing/exported-handlers';
import { readFileMiddleware } from '../shared/routing/file-routes';
import { writtenName } from '../shared/routing/handlers';
import { fromColonSyntax } from '../shared/routing/patterns';
import { flattened, option, plainTextsIn } from '../shared/values';
import { configuredRoutes } from './config-helpers';
import { autoRoute, type FileRoute, flatRoute } from './flat-routes';
import { flatParentsOf, guardsOfModule, rootAbove } from './parents';

const FLAT_ROUTERS = ['@remix-run/react', '@react-router/fs-routes', 'remix-flat-routes'];
const AUTO_ROUTER = 'react-router-auto-routes';
const SENDS = /^(?:useFetcher|useSubmit)\(\)(\.load|\.submit|)$/;
const ROOT = /\/root\.[jt]sx$/;
const REACT_ROUTER = { name: 'react-router', packages: ['react-router'] };
const MAX_NESTING = 8;
const guardGroups = ['remix'];

/** What lies above a route. */
interface Parent {
  path: string;
  /** Outermost first. */
  modules: CodeFile[];
}

/** Remix, and React Router as a framework: a module's `loader` and `action` are routes, and its component a screen. */
export const remix: Framework = {
  name: 'remix',
  language: 'javascript',
  packages: ['@react-router/dev', AUTO_ROUTER, ...FLAT_ROUTERS],

  libraryResult: configuredRoutes,

  onFile(tracer) {
    const { file, evaluator } = tracer;
    noteBasePath(tracer, REACT_ROUTER, ['basename']);
    if (/(^|\/)routes\.[cm]?[jt]s$/.test(file.path))
      readConfig(tracer, evaluator.member({ kind: 'module', file }, 'default'), { path: '', modules: [] }, 0);
    const appFolders = (config: Value): string[] => [folderSetting(tracer, config, 'appDirectory') ?? 'app/'];
    const root = ROOT.test(file.path) ? placeIn(tracer, REACT_ROUTER, appFolders) : undefined;
    if (root && !root.inside.includes('/')) readFileMiddleware(tracer, 'remix', root.home, 'middleware');
    const [, home = '', place] = /^(|.*?\/)app\/routes\/(.*)\.[jt]sx?$/.exec(file.path) ?? [];
    if (place === undefined) return;
    const uses = (router: string): boolean => dependsOn(tracer, file.repo, home, router);
    const found = uses(AUTO_ROUTER) ? autoRoute(place) : FLAT_ROUTERS.some(uses) && flatRoute(place);
    if (found) readModule(tracer, file, found, flatParentsOf(tracer, `${home}app/routes/`, place));
  },

  onCall(call, tracer) {
    const { callee, evaluator, file } = call;
    const [, sender] = (is(callee, 'external') && SENDS.exec(callee.path)) || [];
    if (sender === '.load') addRequest(tracer, call, { url: call.at(0), method: 'GET' });
    else if (sender !== undefined && is(call.at(1), 'object')) {
      const [action, method] = ['action', 'method'].map((name) => option(evaluator, call.at(1), name));
      addRequest(tracer, call, { url: action ?? NAMED_ROUTE + file.key, method, isOptional: true });
    }
  },

  /** A form without an `action` submits to the route of its own module. */
  onElement(element, tracer) {
    if (postsToOwnRoute(element.file, element.facts))
      addRequest(tracer, element, {
        url: NAMED_ROUTE + element.file.key,
        method: attribute(element, 'method'),
        isOptional: true,
      });
  },
};

function readConfig(tracer: Tracer, routes: Value | undefined, parent: Parent, depth: number): void {
  for (const route of depth < MAX_NESTING ? flattened(routes).filter((it) => is(it, 'object')) : []) {
    const own = plainText(route.get('path'));
    const path = `${parent.path}/${fromColonSyntax(own?.replace(/(?<=^|\/)([\w-]+\?)(?=\/|$)/g, ':$1') ?? '')}`;
    readFlatFolder(tracer, route, { ...parent, path });
    const specifier = plainText(route.get('file'));
    const module =
      specifier === undefined ? undefined : tracer.importModule(tracer.file, `./${posix.normalize(specifier)}`);
    const isLayout = own === undefined && route.get('index') !== true;
    const file = is(module, 'module') ? module.file : undefined;
    if (file) readModule(tracer, file, { path, layout: isLayout ? 'pathless' : undefined }, parent.modules);
    const modules = file ? [...parent.modules, file] : parent.modules;
    readConfig(tracer, route.get('children'), { path, modules }, depth + 1);
  }
}

/** `flatRoutes()`. The files of `app/routes` say so themselves. */
function readFlatFolder(tracer: Tracer, route: ObjectValue, parent: Parent): void {
  const { file, evaluator } = tracer;
  const name = plainText(route.get('folder'));
  const folder = posix.join(folderOf(file.path), name ?? '');
  if (name === undefined || /(^|\/)app\/routes$/.test(folder)) return;
  const isIgnored = picomatch(plainTextsIn(route.get('ignored')), { dot: true });
  for (const path of pathsUnder(evaluator, file.repo, folder).filter((it) => !isIgnored(it) && /\.[jt]sx?$/.test(it))) {
    const place = path.slice(folder.length + 1).replace(/\.\w+$/, '');
    const [found, module] = [flatRoute(place), codeFileAt(evaluator, file.repo, path)];
    if (!found || !module) continue;
    const parents = [...parent.modules, ...flatParentsOf(tracer, `${folder}/`, place)];
    readModule(tracer, module, { ...found, path: parent.path + found.path }, parents);
  }
}

function postsToOwnRoute(file: CodeFile, facts: CallFact): boolean {
  const tag = typeof facts.callee === 'string' ? facts.callee : writtenName({ file }, facts.callee);
  const isInScript = facts.form === 'jsx' && /\.[jt]sx?$/.test(file.path);
  return isInScript && /(^|\.)form$/i.test(tag ?? '') && !hasAttribute(facts, 'action');
}

/** The files of the components that a page imports, whose forms post to whichever page shows them. */
function sharedFormsOf(tracer: Tracer, page: CodeFile): string[] {
  return page.code.imports.flatMap(({ specifier }) => {
    const module = tracer.importModule(page, specifier);
    const file = is(module, 'module') && /\.[jt]sx$/.test(module.file?.path ?? '') ? module.file : undefined;
    // A route's own module, which often exports a helper too, keeps its forms to itself.
    if (!file || file.exports.has('action')) return [];
    tracer.evaluator.dependOn(dependencyOn.layout(file.key));
    return file.code.calls.some((it) => postsToOwnRoute(file, it)) ? file.key : [];
  });
}

function readModule(tracer: Tracer, file: CodeFile, { path, layout }: FileRoute, parents: CodeFile[]): void {
  if (layout === 'pathless') return;
  const place = { framework: 'remix', path, aliases: [file.key], guardGroups };
  const [page, loader, action] = ['default', 'loader', 'action'].map((name) => exportedHandler(tracer, name, file));
  const middleware = [...parents, file].flatMap((it) => guardsOfModule(tracer, it));
  for (const exported of [page, loader, action]) exported?.guards.unshift(...middleware);
  // The loaders above a page run when it is shown, but they do not stand before its own loader and action.
  const around = [...rootAbove(tracer, file), ...parents].flatMap((it) =>
    ['loader', 'default'].flatMap((name) => exportedHandler(tracer, name, it) ?? []),
  );
  addExportedScreen(tracer, page, { framework: 'remix', path, guardGroups, isAuxiliary: layout && true }, around);
  if (page) addExportedScreen(tracer, loader, { framework: 'remix', path, isAuxiliary: true });
  addExportedRoute(tracer, loader, { ...place, method: 'GET' });
  if (!action) return;
  const aliases = [file.key, ...sharedFormsOf(tracer, file)];
  for (const method of methodsOfAction(action.value)) addExportedRoute(tracer, action, { ...place, aliases, method });
}

/** It is called for any method but GET. Those that it does not test for are taken not to be meant. */
function methodsOfAction(action: Value | undefined): Set<string> {
  const compared = is(action, 'function') ? (action.file.scope(action.scope).compared ?? []) : [];
  const tested = compared.flatMap(([name, word]) =>
    name === 'method' && word !== 'GET' && METHODS.includes(word) ? word : [],
  );
  return new Set(tested.length > 0 ? tested : ['POST']);
}
