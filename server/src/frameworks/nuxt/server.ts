import { type Call, type CodeFile, is, plainText, type Tracer, type Value } from '../api';
import { configOf, folderSetting, type Place, placeIn } from '../shared/applications';
import { addEntry } from '../shared/entries/findings';
import { guardsAmong } from '../shared/guards/layers';
import { addExportedRoute, exportedHandler } from '../shared/routing/exported-handlers';
import { fileEndingIn, fileNamedBy, patternOfPlace, readFileMiddleware } from '../shared/routing/file-routes';
import { fromColonSyntax } from '../shared/routing/patterns';
import { flattened, option } from '../shared/values';
import { applicationOf } from './auto-imports';

export const NUXT = { name: 'nuxt', packages: ['nuxt'] };
const NITRO = { name: 'nitro', packages: ['nitropack', 'nitro'] };
const SCANNED = /(^|\/)(api|routes|middleware|tasks)\//;
const CONFIG_FILE = /^(|.*\/)(nuxt|nitro)\.config\.\w+$/;
/** What begins with `-` is left out, and so are declarations of types. */
const IGNORED = /(^|\/)-[^/]*$|\.d\.\w+$/;
const ROUTE =
  /^(?:routes\/|(?=api\/))(?<place>.*?)(?:(?<=\/)index)?(?:\.(?<method>get|post|put|patch|delete|head|options|connect|trace))?(?:\.(?:dev|prod|prerender))?\.[cm]?[jt]sx?$/;

/** What Nitro, alone or as Nuxt's server, makes of a file because of where it lies. */
export function readServerFile(tracer: Tracer): void {
  const { path } = tracer.file;
  const [, home, kind] = CONFIG_FILE.exec(path) ?? [];
  if (home !== undefined) readConfiguredHandlers(tracer, configOf(tracer, home, kind === 'nuxt' ? NUXT : NITRO));
  const found = SCANNED.test(path) && !IGNORED.test(path) ? serverPlaceOf(tracer) : undefined;
  if (!found) return;
  const { place, method } = ROUTE.exec(found.inside)?.groups ?? {};
  const task = /^tasks\/(.+)\.\w+$/.exec(found.inside)?.[1];
  if (place !== undefined) addHandler(tracer, tracer.file, patternOfPlace(place), method);
  else if (task !== undefined) addTask(tracer, task.replaceAll('/', ':'));
  else if (found.inside.startsWith('middleware/')) {
    // A layer's middleware runs for the whole application.
    readFileMiddleware(tracer, 'nuxt', applicationOf(tracer.evaluator, tracer.file) ?? found.home, 'default');
  }
}

function serverPlaceOf(tracer: Tracer): Place | undefined {
  const foldersOf = (config: Value, ...defaults: string[]): string[] => {
    const [server, source = ''] = ['serverDir', 'srcDir'].map((name) => folderSetting(tracer, config, name));
    return [server ?? `${source}server/`, 'server/', 'src/server/', ...defaults.map((it) => source + it)];
  };
  // Without Nuxt, the scanned folders may lie at the top. A bare dependency does not say that they do.
  return (
    placeIn(tracer, NUXT, (config) => foldersOf(config)) ??
    placeIn(tracer, NITRO, (config) => (config === null ? foldersOf(config) : foldersOf(config, '')))
  );
}

function readConfiguredHandlers(tracer: Tracer, config: Value | undefined): void {
  const read = (holder: Value | undefined, name: string): Value | undefined => option(tracer.evaluator, holder, name);
  const lists = [read(config, 'serverHandlers'), read(config, 'handlers'), read(read(config, 'nitro'), 'handlers')];
  for (const listed of lists.flatMap((it) => flattened(it)))
    addRegistered(tracer, listed, fileEndingIn(tracer, tracer.file.repo, plainText(read(listed, 'handler'))));
}

/** A module's `addServerHandler`. */
export function readAddedHandler(tracer: Tracer, call: Call): void {
  addRegistered(tracer, call.at(0), fileNamedBy(tracer, call, 'handler'));
}

function addRegistered(tracer: Tracer, settings: Value | undefined, file: CodeFile | undefined): void {
  const read = (name: string): Value | undefined => option(tracer.evaluator, settings, name);
  const route = plainText(read('route'))?.replace(/\*\*:?/, '*');
  if (file && route && read('middleware') !== true)
    addHandler(tracer, file, fromColonSyntax(route), plainText(read('method')));
}

function addHandler(tracer: Tracer, file: CodeFile, path: string, verb = 'any'): void {
  const exported = exportedHandler(tracer, 'default', file);
  const made = is(exported?.value, 'external') ? exported.value : undefined;
  const method = made?.parent?.name === 'defineWebSocketHandler' ? 'WS' : verb.toUpperCase();
  // h3 renamed the option in version 2.
  for (const name of ['onRequest', 'middleware'])
    exported?.guards.push(...guardsAmong(tracer, option(tracer.evaluator, made?.call?.at(0), name)));
  addExportedRoute(tracer, exported, { framework: 'nuxt', method, path, guardGroups: ['nuxt'] });
}

function addTask(tracer: Tracer, name: string): void {
  const handler = exportedHandler(tracer, 'default')?.handler;
  if (handler) addEntry(tracer, undefined, { entry: 'job', name, framework: 'nuxt', handler });
}
