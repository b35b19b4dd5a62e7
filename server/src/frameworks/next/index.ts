import { fileKey } from '../../model/ids';
import { type CodeFile, invoke, is, known, plainText, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { dependsOn } from '../shared/applications';
import { guardsAround } from '../shared/guards/layers';
import {
  addExportedRoute,
  addExportedScreen,
  addMethodExports,
  exportedHandler,
  layoutsAround,
} from '../shared/routing/exported-handlers';
import { handlerOf } from '../shared/routing/handlers';
import { option } from '../shared/values';
import { serverActions } from './actions';
import { servedMethods } from './methods';
import { readMiddleware } from './middleware';
import { readRewrites } from './rewrites';

const LAYOUT_FILES = ['layout.tsx', 'layout.jsx', 'layout.js'];
const CONFIG_FILES = ['js', 'mjs', 'ts', 'cjs', 'mts'].map((extension) => `next.config.${extension}`);

const files: Framework = {
  name: 'next',
  language: 'javascript',
  packages: ['next'],

  onFile(tracer) {
    const home = /^(|.*\/)(?:middleware|proxy)\.[cm]?[jt]s$/.exec(tracer.file.path)?.[1];
    const config =
      home === undefined ? undefined : configOf(tracer, tracer.file.repo, home.replace(/(^|\/)src\/$/, '$1'));
    if (home !== undefined && config !== undefined) readMiddleware(tracer, home, basePathOf(tracer, config));
    const folder = /^(|.*\/)next\.config\.[cm]?[jt]s$/.exec(tracer.file.path)?.[1];
    if (folder !== undefined) readRewrites(tracer, configOf(tracer, tracer.file.repo, folder) ?? null);
    const found = nextPathOf(tracer, tracer.file);
    if (found) readExports(tracer, found.role, found.path);
  },
};

export const next = [files, serverActions];

function readExports(tracer: Tracer, role: 'handlers' | 'api' | 'page', path: string): void {
  const place = { framework: 'next', path, guardGroups: ['next'] };
  if (role === 'handlers') return addMethodExports(tracer, place);
  const exported = exportedHandler(tracer, 'default');
  if (role === 'page') {
    const metadata = exportedHandler(tracer, 'generateMetadata');
    const layouts = layoutsAround(tracer, /^(.*?\/)?app\//, LAYOUT_FILES, 'default');
    addExportedScreen(tracer, exported, place, metadata ? [...layouts, metadata] : layouts);
    return addExportedScreen(tracer, exportedHandler(tracer, 'getServerSideProps'), { ...place, isAuxiliary: true });
  }
  if (!exported) return;
  for (const [method, own] of servedMethods(tracer.evaluator, exported.value)) {
    const handler = handlerOf(own) ?? exported.handler;
    const guards = [...exported.guards, ...guardsAround(tracer, own)];
    addExportedRoute(tracer, { ...exported, handler, guards }, { ...place, method });
  }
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
    const basePath = basePathOf(tracer, config);
    if (match[1] === 'pages') {
      if ((segments.length === 0 && /^_(app|document|error)$/.test(name)) || /^_middleware$|\.d$/.test(name))
        return undefined;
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

function basePathOf({ evaluator }: Tracer, config: Value): string {
  return plainText(known(option(evaluator, config, 'basePath') ?? null)) ?? '';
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
