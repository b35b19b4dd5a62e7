import { fileKey, type NodeId } from '../../model/ids';
import {
  type CodeFile,
  declarationOf,
  exportNames,
  findExport,
  invoke,
  is,
  known,
  plainText,
  type Tracer,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { dependsOn } from '../shared/applications';
import type { EntryFinding } from '../shared/entries/findings';
import { functionOf } from '../shared/functions';
import { guardsOfHandler } from '../shared/guards/judge';
import { guardsAround } from '../shared/guards/layers';
import { handlerOf } from '../shared/routing/handlers';
import { finishPattern } from '../shared/routing/patterns';
import { addEndpoint } from '../shared/routing/routers';
import { option } from '../shared/values';
import { METHODS, servedMethods } from './methods';
import { readMiddleware } from './middleware';

const CONFIG_FILES = ['js', 'mjs', 'ts', 'cjs', 'mts'].map((extension) => `next.config.${extension}`);

export const next: Framework = {
  name: 'next',
  language: 'javascript',
  packages: ['next'],

  onFile(tracer) {
    const home = /^(|.*\/)(?:middleware|proxy)\.[cm]?[jt]s$/.exec(tracer.file.path)?.[1];
    if (home !== undefined && configOf(tracer, tracer.file.repo, home.replace(/(^|\/)src\/$/, '$1')) !== undefined)
      readMiddleware(tracer, home);
    const found = nextPathOf(tracer, tracer.file);
    if (found) readExports(tracer, found.role, found.path);
  },
};

function readExports(tracer: Tracer, role: 'handlers' | 'api' | 'page', path: string): void {
  const { file, evaluator } = tracer;
  const names = exportNames(evaluator, { kind: 'module', file });
  const hasDefault = names.includes('default') || file.exports.has('=');
  const exported =
    role === 'handlers' ? METHODS.filter((method) => names.includes(method)) : hasDefault ? ['default'] : [];
  for (const name of exported) {
    const value = evaluator.member({ kind: 'module', file }, name);
    const handler = exportedSymbol(tracer, name);
    const common = { framework: 'next', at: tracer.locate(file, lineOfExport(file, name)), handler };
    const guards = guardsAround(tracer, value);
    if (role === 'page') {
      guards.push(...guardsOfHandler(tracer, functionOf(tracer, handler)));
      const screen = { entry: 'screen' as const, name: finishPattern(path).pattern, guards, guardGroups: ['next'] };
      tracer.emit<EntryFinding>({ kind: 'entry', ...common, ...screen });
      continue;
    }
    for (const method of role === 'api' ? servedMethods(value) : [name])
      addEndpoint(tracer, { ...common, method, path, middleware: [], guards, guardGroups: ['next'] });
  }
}

/** Where the file declares or imports what it exports under `name`. */
function lineOfExport({ code, exports }: CodeFile, name: string): number {
  let value = exports.get(name);
  let symbol = name;
  for (let hops = 0; typeof value === 'number' && hops < 10; hops++) {
    symbol = code.bindings[value]?.symbol ?? symbol;
    value = code.bindings[value]?.value;
  }
  if (typeof value === 'object' && value?.kind === 'function') return code.scopes[value.scope]?.line ?? 1;
  if (typeof value === 'object' && value?.kind === 'import') return code.imports[value.index]?.line ?? 1;
  const parts = [...code.scopes, ...code.calls].filter(({ owner }) => owner === symbol);
  return parts.length ? Math.min(...parts.map(({ line }) => line)) : (code.calls.at(-1)?.line ?? 1);
}

function exportedSymbol(tracer: Tracer, name: string): NodeId | undefined {
  const { evaluator, file } = tracer;
  const found = findExport(evaluator, file, name, false);
  const declared = found && declarationOf(evaluator, found.value, evaluator.moduleFrame(found.file));
  return handlerOf(evaluator.member({ kind: 'module', file }, name)) ?? declared;
}

/** What a file is to Next.js, going by where it lies, and the path that it serves. */
export function nextPathOf(
  tracer: Tracer,
  file: CodeFile,
): { role: 'handlers' | 'api' | 'page'; path: string } | undefined {
  for (const match of file.path.matchAll(/(?<=^|\/)(app|pages)\//g)) {
    const home = file.path.slice(0, match.index).replace(/(^|\/)src\/$/, '$1');
    const config = configOf(tracer, file.repo, home);
    if (config === undefined) continue;
    const segments = file.path.slice(match.index + match[0].length).split('/');
    const name = segments.pop()?.replace(/(\.(page|api))?\.[cm]?[jt]sx?$/, '') ?? '';
    const basePath = plainText(known(option(tracer.evaluator, config, 'basePath') ?? null)) ?? '';
    if (match[1] === 'pages') {
      if (name.startsWith('_') || name.endsWith('.d')) return undefined;
      const path = [basePath, ...segments, name === 'index' ? '' : name].map(parameterOf).join('/');
      return { role: segments[0] === 'api' ? 'api' : 'page', path };
    }
    // Private folders serve nothing, and an intercepted page is shown under another's path.
    if ((name !== 'route' && name !== 'page') || segments.some((it) => /^(_|\(\.{1,3}\))/.test(it))) return undefined;
    const visible = segments.filter((it) => !/^(\(.*\)$|@)/.test(it)).map((it) => it.replace(/^%5F/i, '_'));
    return { role: name === 'route' ? 'handlers' : 'page', path: [basePath, ...visible].map(parameterOf).join('/') };
  }
  return undefined;
}

function parameterOf(segment: string): string {
  return segment.replace(
    /\[{1,2}(\.\.\.)?([^\]]+)\]{1,2}/g,
    (_whole, rest: string | undefined, name: string) => `{${name}${rest ? '*' : ''}}`,
  );
}

/** The configuration of the application in `home`; null if it has none that we can read, undefined if there is no application. */
function configOf(tracer: Tracer, repo: string, home: string): Value | undefined {
  const { evaluator } = tracer;
  const name = CONFIG_FILES.find((it) => tracer.hasFile(repo, home + it));
  const file = name === undefined ? undefined : evaluator.codebase.file(fileKey(repo, home + name));
  if (file) {
    evaluator.moduleFrame(file);
    return unwrapped(tracer, evaluator.member({ kind: 'module', file }, 'default'), 0);
  }
  return dependsOn(tracer, repo, home, 'next') ? null : undefined;
}

/** Plugins wrap the configuration, and it may be a function of the build phase. */
function unwrapped(tracer: Tracer, config: Value, depth: number): Value {
  const value = known(config);
  if (depth > 6) return null;
  if (is(value, 'function')) return unwrapped(tracer, invoke(tracer.evaluator, value), depth + 1);
  return is(value, 'external') ? unwrapped(tracer, value.call?.at(0) ?? null, depth + 1) : value;
}
