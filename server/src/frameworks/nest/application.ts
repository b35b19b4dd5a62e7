import {
  type Call,
  type ExternalValue,
  invoke,
  is,
  keysOf,
  known,
  plainText,
  stepsOf,
  symbolOf,
  type Tracer,
  type Value,
} from '../api';
import { fromColonSyntax } from '../shared/routing/patterns';
import { flattened, option, textsIn } from '../shared/values';
import { type NestApplication, type NestSetting, NEUTRAL_VERSION } from './findings';
import { targetsIn } from './middleware';

/** Only settings that may be part of a path are kept; the others may be secrets. */
const PATH_SETTING = /prefix|path|version|base|root|route/i;

/** `configService.get('app.apiPrefix')`, whose value another file registers. */
export function settingOf(call: Call): Value | undefined {
  if (call.name !== 'get' && call.name !== 'getOrThrow') return undefined;
  const { callee } = call;
  const key = is(callee, 'external') && callee.package === '@nestjs/config' ? plainText(call.at(0)) : undefined;
  if (key === undefined) return undefined;
  const configured = call.evaluator.environment(key);
  if (typeof configured === 'string') return configured;
  const fallback = call.at(1);
  return typeof fallback === 'string' ? fallback : { kind: 'unknown', env: `config ${key}` };
}

export function versionsOf(value: Value | undefined): string[] | undefined {
  const versions = flattened(value).flatMap((it) =>
    is(it, 'external') && it.name === 'VERSION_NEUTRAL' ? [NEUTRAL_VERSION] : textsIn(it),
  );
  return versions.length ? versions : undefined;
}

/** The calls that create and set up an application, and those that register its settings. */
export function readApplication(call: Call, callee: ExternalValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const setting = (position: number, name: string): Value | undefined => option(evaluator, call.at(position), name);
  const describe = (facts: Partial<NestApplication>): void => {
    const creation =
      callee.path === 'NestFactory.create'
        ? call
        : stepsOf(callee).find(({ path }) => path === 'NestFactory.create()')?.call;
    const { repo, path } = (creation ?? call).file;
    const root = known(creation?.at(0) ?? null);
    const rootModule = symbolOf(is(root, 'object') ? option(evaluator, root, 'module') : root);
    tracer.emit<NestApplication>({ kind: 'nest-application', at: { repo, path }, rootModule, ...facts });
  };

  if (callee.path === 'NestFactory.create') describe({});
  else if (callee.name === 'setGlobalPrefix') {
    const excluded = targetsIn(call, [setting(1, 'exclude')]);
    describe({ globalPrefix: { text: fromColonSyntax(textsIn(call.at(0))[0] ?? ''), excluded } });
  } else if (callee.name === 'enableVersioning') {
    const type = setting(0, 'type');
    if (is(type, 'external') && type.name !== 'URI') return;
    const prefix = setting(0, 'prefix');
    describe({
      uriVersioning: {
        prefix: prefix === false ? '' : (textsIn(prefix)[0] ?? 'v'),
        defaults: versionsOf(setting(0, 'defaultVersion')) ?? [NEUTRAL_VERSION],
      },
    });
  } else if (callee.name === 'registerAs') addSettings(`${plainText(call.at(0))}.`, call.at(1), tracer, 0);
  else if (callee.path === 'ConfigModule.forRoot')
    for (const factory of flattened(setting(0, 'load'))) addSettings('', factory, tracer, 0);
}

function addSettings(prefix: string, source: Value | undefined, tracer: Tracer, depth: number): void {
  const { evaluator } = tracer;
  const settings = known(is(source, 'function') && depth === 0 ? invoke(evaluator, source) : (source ?? null));
  for (const name of is(settings, 'object') && depth < 3 ? keysOf(evaluator, settings) : []) {
    const value = evaluator.member(settings, name);
    const [text] = PATH_SETTING.test(name) && !is(value, 'object') ? textsIn(value) : [];
    if (text === undefined) addSettings(`${prefix}${name}.`, value, tracer, depth + 1);
    else tracer.emit<NestSetting>({ kind: 'nest-setting', key: prefix + name, text });
  }
}
