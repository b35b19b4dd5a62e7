import type { Guard } from '../../model/surface';
import { type Call, is, plainText, symbolOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { describeGuards } from '../shared/guards/describe';
import { guardsOfDecorators } from '../shared/guards/layers';
import { fromConverterSyntax } from '../shared/routing/patterns';
import { methodsOf, pathsOf, routeDecorators } from '../shared/routing/python-endpoints';
import { calledRouter, keyword, pythonRoutersOf, type RouterLibrary } from '../shared/routing/python-routers';
import { addEndpoints, addMount } from '../shared/routing/routers';
import { textsIn } from '../shared/values';

const LIBRARY: RouterLibrary = {
  name: 'ninja',
  packages: /^(django-)?ninja([-_]extra)?$/,
  applications: /^Ninja(Extra)?API$/,
  routers: /^(Router|RouterPaginated)$/,
  lookalikes: /^$/,
  settingsOf: (creation) => ({ guards: authOf(creation) }),
};

export const ninja: Framework = {
  name: 'ninja',
  language: 'python',
  packages: [LIBRARY.packages],

  onDecorated(handler, tracer) {
    const { decorators = [] } = handler.file.scope(handler.scope);
    for (const { call, router } of routeDecorators(LIBRARY, handler, decorators, tracer)) {
      addEndpoints(tracer, call, router, {
        methods: methodsOf(call),
        paths: pathsOf(call, withConverterLast),
        handler: symbolOf(handler),
        guards: [...authOf(call), ...guardsOfDecorators(tracer, handler)],
        // An operation's own `auth`, `None` included, stands instead of its router's.
        liftsGuards: call.facts.keywords?.some(([key]) => key === 'auth'),
      });
    }
  },

  onCall(call, tracer) {
    const parent = call.name === 'add_router' ? calledRouter(LIBRARY, call, tracer) : undefined;
    if (!parent) return;
    const [prefix = ''] = textsIn(keyword(call, 'prefix', 0))
      .map(withConverterLast)
      .map(fromConverterSyntax);
    for (const child of pythonRoutersOf(LIBRARY, routerGivenTo(call, tracer), tracer))
      addMount(tracer, call, parent, child, { prefix, guards: authOf(call) });
  },
};

function authOf(call: Call): Guard[] {
  return describeGuards(keyword(call, 'auth'));
}

/** Ninja writes `{int:id}` for what FastAPI writes `{id:int}`. */
function withConverterLast(path: string): string {
  return path.replace(/\{(\w+):(\w+)\}/g, '{$2:$1}');
}

/** A router, or its dotted name. */
function routerGivenTo(call: Call, tracer: Tracer): Value | undefined {
  const router = call.argument('router', 1);
  const [, module, name = ''] = /^(.*)\.(\w+)$/.exec(plainText(router) ?? '') ?? [];
  const imported = module === undefined ? undefined : tracer.importModule(call.file, module);
  return is(imported, 'module') ? tracer.evaluator.member(imported, name) : router;
}
