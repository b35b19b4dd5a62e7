import { posix } from 'node:path';
import { isTestPath } from '../../languages/file-kinds';
import {
  type Call,
  type CodeFile,
  externalRoot,
  externalStep,
  is,
  known,
  objectOf,
  optionsOf,
  plainText,
  REPOSITORY_ROOT,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { noteDeclaration } from '../shared/gaps';
import { guardsAmong, guardsWritten } from '../shared/guards/layers';
import type { MiddlewareFinding } from '../shared/routing/findings';
import { handlerOf, middlewareNames, namesIn } from '../shared/routing/handlers';
import { receiversOf } from '../shared/routing/node-calls';
import { FASTIFY_HOOKS, FASTIFY_STEPS, type NodeRouter, pluginInstances } from '../shared/routing/node-routers';
import { fromColonSyntax } from '../shared/routing/patterns';
import { codeRunBy } from '../shared/routing/own-middleware';
import { addEndpoints, addMount } from '../shared/routing/routers';
import { flattened, option, textsIn } from '../shared/values';
import { mountProcedures } from '../trpc/routers';

export const FASTIFY_PACKAGES = ['fastify', 'fastify-plugin', 'fastify-cli', '@fastify/autoload'];

/** Fastify's plugins, autoload and route objects. Its verbs are Express's. */
export const fastifyRoutes: Framework = {
  name: 'fastify',
  language: 'javascript',
  packages: FASTIFY_PACKAGES,

  onCall(call, tracer) {
    const { name } = call;
    if (name !== 'register' && name !== 'route' && name !== 'addHook') return;
    const found = receiversOf(call, tracer).filter(({ framework }) => framework === 'fastify');
    // fastify-cli calls the module that autoloads the rest, so nothing in the project passes it an instance.
    const isEntry =
      name === 'register' && isAutoload(call.at(0)) && !found.some(({ creation }) => creation) && !call.frame.caller;
    const routers: NodeRouter[] = isEntry
      ? [{ id: `${call.file.key} app`, framework: 'fastify', isRoot: true, base: '' }]
      : found;
    for (const router of routers) {
      if (name === 'route') routeObjects(call, router, tracer);
      else if (name === 'register') register(call, router, tracer);
      else if (FASTIFY_HOOKS.includes(plainText(call.at(0)) ?? '')) {
        const names = middlewareNames(call, 1, 2);
        const guards = guardsWritten(tracer, call.facts.args.slice(1), call.frame);
        // A hook also runs for the routes and plugins that came before it.
        if (names.length + guards.length > 0)
          tracer.emit<MiddlewareFinding>({ kind: 'middleware', router: router.id, prefix: '', names, guards });
      }
    }
  },
};

function routeObjects(call: Call, router: NodeRouter, tracer: Tracer): void {
  for (const route of flattened(call.at(0))) {
    const field = (name: string): Value | undefined => option(call.evaluator, route, name);
    noteDeclaration(tracer, call, 'route', is(route, 'object'));
    addEndpoints(tracer, call, router, {
      methods: textsIn(field('method')),
      paths: textsIn(field('url') ?? field('path')).map(fromColonSyntax),
      handler: handlerOf(field('handler')),
      code: field('handler'),
      middleware: FASTIFY_HOOKS.flatMap((hook) => namesIn(field(hook))),
      runs: codeRunBy(call.evaluator, FASTIFY_STEPS.map(field)),
      guards: FASTIFY_HOOKS.flatMap((hook) => guardsAmong(tracer, field(hook))),
    });
  }
}

function isAutoload(plugin: Value | undefined): boolean {
  return is(plugin, 'external') && /^(@fastify\/|fastify-)autoload$/.test(plugin.package);
}

function prefixOf(call: Call, options: Value | undefined): string {
  const prefix = option(call.evaluator, options, 'prefix');
  // Options that merely pass on unknown ones most likely hold no prefix.
  return is(prefix, 'unknown') && !prefix.env ? '' : fromColonSyntax(textsIn(prefix)[0] ?? '');
}

function register(call: Call, router: NodeRouter, tracer: Tracer): void {
  const options = call.at(1) ?? objectOf([]);
  for (const plugin of optionsOf(call.at(0) ?? null)) {
    if (isAutoload(plugin)) autoload(call, router, tracer, options);
    else if (is(plugin, 'external') && plugin.name === 'fastifyTRPCPlugin') {
      const procedures = option(call.evaluator, option(call.evaluator, options, 'trpcOptions'), 'router');
      mountProcedures(tracer, call, router, prefixOf(call, options), procedures);
    } else load(call, router, tracer, { plugin, options, prefix: prefixOf(call, options), round: '' });
  }
}

interface Registration {
  plugin: Value;
  options: Value;
  prefix: string;
  /** Tells apart the plugins that one call loads. */
  round: string;
}

function load(call: Call, parent: NodeRouter, tracer: Tracer, { plugin, options, prefix, round }: Registration): void {
  const exported = known(is(plugin, 'module') ? call.evaluator.member(plugin, 'default') : plugin);
  // fastify-plugin hands the plugin its parent's instance, so a prefix has no effect.
  const wrapper = is(exported, 'external') && exported.package === 'fastify-plugin' ? exported.call : undefined;
  const sharesInstance = wrapper !== undefined && option(call.evaluator, wrapper.at(1), 'encapsulate') !== true;
  const target = known(wrapper?.at(0) ?? exported);
  if (!is(target, 'function')) return;
  const child: NodeRouter = sharesInstance
    ? parent
    : { id: tracer.identify(call) + round, framework: 'fastify', base: '' };
  if (!sharesInstance) addMount(tracer, call, parent, child, { prefix });
  const instance = externalStep(externalRoot('fastify', 'fastify'), 'FastifyInstance<>', {});
  pluginInstances.set(instance, child);
  tracer.run(target, [instance, options], call, round);
}

function autoload(call: Call, router: NodeRouter, tracer: Tracer, settings: Value): void {
  const { evaluator } = call;
  const setting = (name: string): Value | undefined => option(evaluator, settings, name);
  const directory = plainText(setting('dir'));
  if (!directory?.startsWith(`${REPOSITORY_ROOT}/`)) return;
  const folder = directory.slice(REPOSITORY_ROOT.length + 1).replace(/\/$/, '');
  const files = tracer
    .filesUnder(call.file.repo, folder)
    .filter(({ path }) => !isTestPath(path) && !path.endsWith('.d.ts'));
  const isIndex = ({ path }: CodeFile): boolean => /(^|\/)index\.\w+$/.test(path);
  const indexed = new Set(files.filter(isIndex).map(({ path }) => posix.dirname(path)));
  const options = setting('options') ?? objectOf([]);

  for (const file of files) {
    // A folder with an index file loads that file alone.
    if ((indexed.has(posix.dirname(file.path)) && !isIndex(file)) || /(^|\/)[_.]?auto_?hooks\.\w+$/i.test(file.path))
      continue;
    const plugin: Value = { kind: 'module', file };
    const declared = (name: string): string | undefined => plainText(evaluator.member(plugin, name));
    let folders = setting('dirNameRoutePrefix') === false ? '' : posix.dirname(file.path).slice(folder.length);
    if (setting('routeParams') === true) folders = folders.replace(/__/g, '-:').replace(/\/_/g, '/:');
    const own =
      declared('autoPrefix') ??
      plainText(option(evaluator, evaluator.member(plugin, 'autoConfig'), 'prefix')) ??
      folders;
    const prefix = declared('prefixOverride') ?? `${prefixOf(call, options)}/${own}`;
    // A plugin in a subfolder is told its prefix, which ends with a slash where folders add none.
    const told = posix.dirname(file.path) === folder ? options : withPrefix(options, prefix.replace(/\/+/g, '/'));
    load(call, router, tracer, { plugin, options: told, prefix: fromColonSyntax(prefix), round: `#${file.path}` });
  }
}

function withPrefix(options: Value, prefix: string): Value {
  return is(options, 'object') ? { ...options, added: objectOf([['prefix', prefix]]) } : options;
}
