import { posix } from 'node:path';
import { NAMED_ROUTE } from '../../model/surface';
import { arrayOf, type Call, type CodeFile, is, objectOf, plainText, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { dependsOn } from '../shared/applications';
import { attribute, hasAttribute, tagOf } from '../shared/elements';
import { addRequest } from '../shared/requests/findings';
import { addExportedRoute, addExportedScreen, exportedHandler, METHODS } from '../shared/routing/exported-handlers';
import { fromColonSyntax } from '../shared/routing/patterns';
import { flattened } from '../shared/values';
import { flatRoutePath } from './flat-routes';

const FLAT_ROUTERS = ['@remix-run/react', '@react-router/fs-routes', 'remix-flat-routes', 'react-router-auto-routes'];
const MAX_NESTING = 8;

/** Remix, and React Router as a framework: a module's `loader` and `action` are routes, and its component a screen. */
export const remix: Framework = {
  name: 'remix',
  language: 'javascript',
  packages: ['@react-router/dev', ...FLAT_ROUTERS],

  libraryResult: (call, { module, name }) =>
    module === '@react-router/dev/routes' ? configured(call, name) : undefined,

  onFile(tracer) {
    const { file, evaluator } = tracer;
    if (/(^|\/)routes\.[cm]?[jt]s$/.test(file.path))
      readConfig(tracer, evaluator.member({ kind: 'module', file }, 'default'), '', 0);
    const [, home = '', place] = /^(|.*?\/)app\/routes\/(.*)\.[jt]sx?$/.exec(file.path) ?? [];
    const isFlat = place !== undefined && FLAT_ROUTERS.some((it) => dependsOn(tracer, file.repo, home, it));
    const found = isFlat ? flatRoutePath(place) : undefined;
    if (found) readModule(tracer, file, found.path, found.isLayout);
  },

  /** A form without an `action` submits to the route of its own module. */
  onElement(element, tracer) {
    if (/^form$/i.test(tagOf(element)) && !hasAttribute(element.facts, 'action'))
      addRequest(tracer, element, {
        url: NAMED_ROUTE + element.file.key,
        method: attribute(element, 'method'),
        isOptional: true,
      });
  },
};

/** What the helpers of `routes.ts` give: plain objects with a `path`, a `file` and `children`. */
function configured(call: Call, helper: string | undefined): Value | undefined {
  const [first = null, second = null] = call.args;
  const children = arrayOf(call.args.filter((it) => is(it, 'array')));
  if (helper === 'route') return objectOf(Object.entries({ path: first, file: second, children }));
  if (helper === 'index' || helper === 'layout')
    return objectOf(Object.entries({ index: helper === 'index', file: first, children }));
  return helper === 'prefix' ? arrayOf([objectOf(Object.entries({ path: first, children }))]) : undefined;
}

function readConfig(tracer: Tracer, routes: Value | undefined, prefix: string, depth: number): void {
  for (const route of depth < MAX_NESTING ? flattened(routes).filter((it) => is(it, 'object')) : []) {
    const own = plainText(route.get('path'));
    const path = `${prefix}/${fromColonSyntax(own ?? '')}`;
    const specifier = plainText(route.get('file'));
    const module =
      specifier === undefined ? undefined : tracer.importModule(tracer.file, `./${posix.normalize(specifier)}`);
    if (is(module, 'module') && module.file)
      readModule(tracer, module.file, path, own === undefined && route.get('index') !== true);
    readConfig(tracer, route.get('children'), path, depth + 1);
  }
}

function readModule(tracer: Tracer, file: CodeFile, path: string, isLayout: boolean): void {
  if (isLayout) return;
  const place = { framework: 'remix', path, aliases: [file.key] };
  const [page, loader, action] = ['default', 'loader', 'action'].map((name) => exportedHandler(tracer, name, file));
  addExportedScreen(tracer, page, { framework: 'remix', path });
  if (page) addExportedScreen(tracer, loader, { framework: 'remix', path, isAuxiliary: true });
  addExportedRoute(tracer, loader, { ...place, method: 'GET' });
  for (const method of methodsOfAction(action?.value)) addExportedRoute(tracer, action, { ...place, method });
}

/** It is called for any method but GET. Those that it does not test for are taken not to be meant. */
function methodsOfAction(action: Value | undefined): Set<string> {
  const compared = is(action, 'function') ? (action.file.scope(action.scope).compared ?? []) : [];
  const tested = compared.flatMap(([name, word]) =>
    name === 'method' && word !== 'GET' && METHODS.includes(word) ? word : [],
  );
  return new Set(tested.length > 0 ? tested : ['POST']);
}
