import { posix } from 'node:path';
import { MODULE_SYMBOL, symbolId } from '../../../model/ids';
import type { Guard } from '../../../model/surface';
import type { CodeFile, Tracer } from '../../api';
import { dependsOn } from '../applications';
import type { EntryFinding } from '../entries/findings';
import { addAppMiddleware } from '../guards/app-middleware';
import { finishPattern } from './patterns';

/**
 * The path that a file serves because of where it lies. `pattern` gives the application's folder, which must declare
 * the dependency, and the file's place in it.
 */
export function pathOfFile(tracer: Tracer, dependency: string, pattern: RegExp): string | undefined {
  const { file } = tracer;
  const [, home = '', place] = pattern.exec(file.path) ?? [];
  if (place === undefined || !dependsOn(tracer, file.repo, home, dependency)) return undefined;
  return patternOfPlace(place);
}

/** `blog/(old)/[slug]` serves `/blog/{slug}`. */
export function patternOfPlace(place: string): string {
  const segments = place.split('/').filter((it) => !/^\(.*\)$/.test(it));
  return finishPattern(`/${segments.map(parameterOf).join('/')}`).pattern;
}

/** The file is a component, and the page at this path. */
export function addFileScreen(
  tracer: Tracer,
  framework: string,
  name: string | undefined,
  {
    file = tracer.file,
    guards = [],
    ...rest
  }: { file?: CodeFile; guards?: Guard[] } & Pick<EntryFinding, 'aliases' | 'runs'> = {},
): void {
  if (name === undefined) return;
  const [at, handler] = [tracer.locate(file, 1), symbolId(file.key, MODULE_SYMBOL)];
  tracer.emit<EntryFinding>({ kind: 'entry', entry: 'screen', name, framework, at, handler, guards, ...rest });
}

/** `[id]`, `[[optional]]`, `[...rest]` and `[id=matcher]`. */
function parameterOf(segment: string): string {
  return segment
    .replace(/\[\.\.\.([\w-]*)[^\]]*\]/g, (_, name: string) => `{${name || 'path'}*}`)
    .replace(/\[\[(\w+)[^\]]*\]\]/g, '{$1?}')
    .replace(/\[(\w+)[^\]]*\]/g, '{$1}');
}

/** Reads the middleware that a framework finds by its file, whose `pattern` gives the application's folder. */
export function readFileMiddleware(
  tracer: Tracer,
  group: string,
  dependency: string,
  pattern: RegExp,
  exported: string,
): void {
  const { file, evaluator } = tracer;
  const folder = pattern.exec(file.path)?.[1];
  if (folder === undefined || !file.exports.has(exported) || !dependsOn(tracer, file.repo, folder, dependency)) return;
  const name = exported === 'default' ? posix.parse(file.path).name : exported;
  addAppMiddleware(tracer, { name, value: evaluator.member({ kind: 'module', file }, exported), group, folder });
}
