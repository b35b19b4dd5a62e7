import { type CodeFile, known, plainText, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { configOf } from '../shared/applications';
import { guardsAround } from '../shared/guards/layers';
import {
  addExportedRoute,
  addExportedScreen,
  addMethodExports,
  exportedHandler,
  layoutsAround,
} from '../shared/routing/exported-handlers';
import { handlerOf } from '../shared/routing/handlers';
import { flattened, option } from '../shared/values';
import { serverActions } from './actions';
import { servedMethods } from './methods';
import { readMiddleware } from './middleware';
import { readRewrites } from './rewrites';

const LAYOUT_FILES = ['layout.tsx', 'layout.jsx', 'layout.js'];
const NEXT = { name: 'next', packages: ['next'] };

const files: Framework = {
  name: 'next',
  language: 'javascript',
  packages: ['next'],

  onFile(tracer) {
    const home = /^(|.*\/)(?:middleware|proxy)\.[cm]?[jt]s$/.exec(tracer.file.path)?.[1];
    const config = home === undefined ? undefined : configOf(tracer, home.replace(/(^|\/)src\/$/, '$1'), NEXT);
    if (home !== undefined && config !== undefined) readMiddleware(tracer, home, basePathOf(tracer, config));
    const folder = /^(|.*\/)next\.config\.[cm]?[jt]s$/.exec(tracer.file.path)?.[1];
    if (folder !== undefined) readRewrites(tracer, configOf(tracer, folder, NEXT) ?? null);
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
    const config = configOf(tracer, home, NEXT, file.repo);
    if (config === undefined) continue;
    const segments = file.path.slice(match.index + match[0].length).split('/');
    const name = withoutExtension(tracer, config, segments.pop() ?? '');
    if (name === undefined) return undefined;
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

/** Undefined for a file that `pageExtensions` leaves out. */
function withoutExtension({ evaluator }: Tracer, config: Value, name: string): string | undefined {
  const listed = flattened(option(evaluator, config, 'pageExtensions'));
  const extensions = listed.flatMap((it) => plainText(it) ?? []).map((it) => `.${it}`);
  if (listed.length === 0 || extensions.length < listed.length)
    return name.replace(/(\.(page|api))?\.[cm]?[jt]sx?$/, '');
  const [longest] = extensions.filter((it) => name.endsWith(it)).sort((a, b) => b.length - a.length);
  return longest === undefined ? undefined : name.slice(0, -longest.length);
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
