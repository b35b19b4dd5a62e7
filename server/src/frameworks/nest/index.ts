import { type NodeId, symbolId } from '../../model/ids';
import {
  type Call,
  type ClassValue,
  type ExternalValue,
  instanceOf,
  is,
  known,
  layersOf,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf, functionOf } from '../shared/functions';
import { guardsOfHandler } from '../shared/guards/judge';
import { namesIn } from '../shared/routing/handlers';
import { codeRunBy } from '../shared/routing/own-middleware';
import { fromColonSyntax } from '../shared/routing/patterns';
import { httpMethod } from '../shared/routing/routers';
import { readSharedMethod } from '../shared/routing/shared-handlers';
import { callNamed, flattened, option, textsIn } from '../shared/values';
import { readApplication, settingOf, versionsOf } from './application';
import { nestEndpoints } from './assembly';
import { decoratorCalls, named } from './decorators';
import type { NestModule, NestModulePrefix, NestRoute } from './findings';
import { addGlobalGuards, addGlobalHooks, addServerMiddleware, guardsOfMethod, readGlobalGuards } from './guards';
import { nestMessages } from './messages';
import { readMiddleware } from './middleware';
import { nestProviders } from './providers';
import { requestOfContext } from './spared-requests';

const VERB_DECORATOR =
  /^(Get|Post|Put|Patch|Delete|Head|Options|All|Search|QueryMethod|Propfind|Proppatch|Mkcol|Copy|Move|Lock|Unlock|Sse)$/;

const controllers: Framework = {
  name: 'nest',
  language: 'javascript',
  packages: [/^@nestjs\//],
  resultOf: (call) => settingOf(call) ?? requestOfContext(call),
  assembleEndpoints: nestEndpoints,

  onFile: readGlobalGuards,

  onClass(value, tracer) {
    const decorators = decoratorCalls(tracer, value.facts.decorators, value.closure);
    const [controller] = named(decorators, 'Controller');
    if (controller) readController(value, controller, decorators, tracer);
    const [module] = named(decorators, 'Module');
    if (module) readModule(value, module, named(decorators, 'Global').length > 0, tracer);
  },

  onCall(call, tracer) {
    readMiddleware(call, tracer);
    const { callee } = call;
    if (!is(callee, 'external') || !/^(@nestjs\/|nest-router$)/.test(callee.package)) return;
    if (/^RouterModule\.(register|forRoutes)$/.test(callee.path)) modulePrefixes(call.at(0), '', tracer, 0);
    else if (callee.name === 'useGlobalGuards') addGlobalGuards(tracer, call.args);
    else if (callee.name?.startsWith('useGlobal')) addGlobalHooks(tracer, call.args);
    else if (callee.name === 'use' && callee.package === '@nestjs/core') addServerMiddleware(tracer, call);
    else readApplication(call, callee, tracer);
  },
};

function readModule(module: ClassValue, decorator: Call, isGlobal: boolean, tracer: Tracer): void {
  const { evaluator } = tracer;
  const listed = (field: string): Value[] => flattened(option(evaluator, decorator.at(0), field));
  const classesIn = (values: Value[]): NodeId[] => values.flatMap((it) => moduleId(it, tracer) ?? []);
  const tokenOf = (provider: Value): Value =>
    is(provider, 'object') ? (option(evaluator, provider, 'provide') ?? null) : provider;
  tracer.emit<NestModule>({
    kind: 'nest-module',
    id: symbolOf(module) ?? '',
    controllers: classesIn(listed('controllers')),
    imports: classesIn(listed('imports')),
    providers: classesIn(listed('providers').map(tokenOf)),
    exports: classesIn(listed('exports').map(tokenOf)),
    entities: classesIn(listed('imports').flatMap((it) => flattened(callNamed(it, 'forFeature')?.at(0)))),
    isGlobal,
  });
}

function middlewareOf(decorators: ExternalValue[]): string[] {
  return named(decorators, 'UseGuards', 'UseInterceptors', 'UsePipes').flatMap((call) => call.args.flatMap(namesIn));
}

/** `@Param('id', LoadOrder)` names a pipe. */
function parameterDecorators(tracer: Tracer, handler: NodeId | undefined): Call[] {
  const method = functionOf(tracer, handler);
  const parameters = method?.file.scope(method.scope).parameters ?? [];
  return parameters.flatMap(({ decorators }) => (method ? decoratorCallsOf(tracer, decorators, method.closure) : []));
}

function pathsOf(value: Value | undefined): string[] {
  const paths = textsIn(value).map(fromColonSyntax);
  return paths.length ? paths : [''];
}

function readController(value: ClassValue, controller: Call, classDecorators: ExternalValue[], tracer: Tracer): void {
  const options = is(controller.at(0), 'object') ? controller.at(0) : undefined;
  const bases = pathsOf(options ? option(tracer.evaluator, options, 'path') : controller.at(0));
  const classVersions = versionsOf(option(tracer.evaluator, options, 'version'));
  const seen = new Set<string>();
  for (const { class: owner, frame } of layersOf(tracer.evaluator, instanceOf(value))) {
    for (const member of owner.facts.members) {
      if (member.static || seen.has(member.name)) continue;
      seen.add(member.name);
      const decorators = decoratorCalls(tracer, member.decorators, frame);
      const verb = decorators.find(({ parent }) => VERB_DECORATOR.test(parent?.name ?? ''));
      if (!verb?.call) continue;
      const name = verb.parent?.name ?? '';
      const handler = member.symbol && symbolId(owner.file.key, member.symbol);
      const line = verb.call.file === owner.file && !verb.call.frame.args ? verb.call.facts.line : member.line;
      const at = tracer.locate(owner.file, line);
      const sharedHandlers = readSharedMethod(tracer, value, { at, handler });
      for (const path of bases.flatMap((base) => pathsOf(verb.call?.at(0)).map((own) => `${base}/${own}`))) {
        tracer.emit<NestRoute>({
          kind: 'nest-route',
          controller: symbolOf(value) ?? '',
          method: name === 'Sse' ? 'GET' : httpMethod(name.replace(/Method$/, '')),
          path,
          versions: versionsOf(named(decorators, 'Version')[0]?.at(0)) ?? classVersions,
          handler,
          middleware: [...middlewareOf(classDecorators), ...middlewareOf(decorators)],
          runs: codeRunBy(
            tracer.evaluator,
            [...named(decorators, 'UseInterceptors', 'UsePipes'), ...parameterDecorators(tracer, handler)].flatMap(
              ({ args }) => args,
            ),
          ),
          ...guardsOfMethod(tracer, value, member, frame),
          checks: guardsOfHandler(tracer, functionOf(tracer, handler)),
          sharedHandlers,
          at,
        });
      }
    }
  }
}

/** A class, or the class of a dynamic module. */
function moduleId(value: Value, tracer: Tracer): NodeId | undefined {
  const present = known(value);
  return symbolOf(is(present, 'object') ? option(tracer.evaluator, present, 'module') : present);
}

function modulePrefixes(routes: Value | undefined, above: string, tracer: Tracer, depth: number): void {
  for (const route of depth < 8 ? flattened(routes) : []) {
    const prefix = is(route, 'object') ? `${above}/${pathsOf(option(tracer.evaluator, route, 'path'))[0]}` : above;
    const module = moduleId(route, tracer);
    if (module) tracer.emit<NestModulePrefix>({ kind: 'nest-module-prefix', module, prefix });
    if (is(route, 'object')) modulePrefixes(option(tracer.evaluator, route, 'children'), prefix, tracer, depth + 1);
  }
}

export const nest = [controllers, nestProviders, ...nestMessages];
