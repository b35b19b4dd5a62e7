import type { Location, NodeId } from '../../../model/ids';
import type { Guard } from '../../../model/surface';
import { type CodeFile, codeFileAt, declarationOf, exportNames, findExport, type Tracer, type Value } from '../../api';
import type { EntryFinding } from '../entries/findings';
import { functionOf } from '../functions';
import { guardsOfHandler } from '../guards/judge';
import { guardsAround } from '../guards/layers';
import { guardsOfUploads } from '../guards/upload-routes';
import { codeHeldBy } from '../held-code';
import type { EndpointFinding } from './findings';
import { handlerOf } from './handlers';
import { finishPattern } from './patterns';
import { addEndpoint } from './routers';

export const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];

/** An export that a framework calls because of its name and of where its file lies. */
export interface ExportedHandler {
  value: Value;
  handler?: NodeId;
  at: Location;
  /** Its wrappers. */
  guards: Guard[];
}

export function exportedHandler(tracer: Tracer, name: string, file = tracer.file): ExportedHandler | undefined {
  const { evaluator } = tracer;
  const module: Value = { kind: 'module', file };
  const isExported = exportNames(evaluator, module).includes(name) || (name === 'default' && file.exports.has('='));
  if (!isExported) return undefined;
  const value = evaluator.member(module, name);
  const found = findExport(evaluator, file, name, false);
  const handler =
    handlerOf(value) ?? (found && declarationOf(evaluator, found.value, evaluator.moduleFrame(found.file)));
  const guards = [...guardsAround(tracer, value), ...guardsOfUploads(tracer, value)];
  return { value, handler, at: tracer.locate(file, lineOfExport(file, name)), guards };
}

type Route = Pick<EndpointFinding, 'framework' | 'method' | 'path' | 'guardGroups' | 'aliases'>;

export function addExportedRoute(tracer: Tracer, exported: ExportedHandler | undefined, route: Route): void {
  if (!exported) return;
  const { value, handler, at, guards } = exported;
  addEndpoint(tracer, { ...route, handler, at, guards, middleware: [], mayRun: codeHeldBy(value) });
}

/** A route for each export that is named for a method. `fallback` is the one that serves the others. */
export function addMethodExports(
  tracer: Tracer,
  route: Omit<Route, 'method'>,
  fallback?: string,
  file = tracer.file,
): void {
  for (const name of fallback === undefined ? METHODS : [...METHODS, 'QUERY', fallback])
    addExportedRoute(tracer, exportedHandler(tracer, name, file), {
      ...route,
      method: name === fallback ? 'ANY' : name,
    });
}

type Screen = Pick<EntryFinding, 'framework' | 'guardGroups' | 'isAuxiliary'> & { path: string };

export function addExportedScreen(
  tracer: Tracer,
  exported: ExportedHandler | undefined,
  { path, ...screen }: Screen,
  around: readonly ExportedHandler[] = [],
): void {
  if (!exported) return;
  const { handler, at } = exported;
  const guards = guardsOfParts(tracer, [...around, exported]);
  const [name, runs] = [finishPattern(path).pattern, around.flatMap((it) => it.handler ?? [])];
  tracer.emit<EntryFinding>({ kind: 'entry', entry: 'screen', name, ...screen, at, handler, guards, runs });
}

export function guardsOfParts(tracer: Tracer, parts: readonly ExportedHandler[]): Guard[] {
  return parts.flatMap(({ guards, handler }) => [...guards, ...guardsOfHandler(tracer, functionOf(tracer, handler))]);
}

/** An export of the layouts around the traced page, outermost first. `root` matches up to the folder of all pages. */
export function layoutsAround(
  tracer: Tracer,
  root: RegExp,
  fileNames: readonly string[],
  exported: string,
): ExportedHandler[] {
  const { repo, path } = tracer.file;
  const start = root.exec(path)?.[0].length ?? path.length;
  const folders = Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1)).filter(
    (it) => it.length >= start,
  );
  const paths = folders
    .flatMap((folder) => fileNames.map((name) => folder + name))
    .filter((it) => tracer.hasFile(repo, it));
  return paths.flatMap((it) => {
    const layout = codeFileAt(tracer.evaluator, repo, it);
    return (layout && exportedHandler(tracer, exported, layout)) ?? [];
  });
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
