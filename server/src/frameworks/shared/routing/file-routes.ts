import { posix } from 'node:path';
import { MODULE_SYMBOL, symbolId } from '../../../model/ids';
import type { Guard } from '../../../model/surface';
import { type Call, type CodeFile, codeFileAt, pathsUnder, plainText, type Tracer } from '../../api';
import type { EntryFinding } from '../entries/findings';
import { addAppMiddleware } from '../guards/app-middleware';
import { finishPattern } from './patterns';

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

/** `[id]`, `[[optional]]`, `[...rest]`, `[id=matcher]`, and `[x+2e]` for a character by its code. */
function parameterOf(segment: string): string {
  return segment
    .replace(/\[[xu]\+([\da-f]{2,5})\]/gi, (_, code: string) => String.fromCodePoint(Number.parseInt(code, 16)))
    .replace(/\[\.\.\.([\w-]*)[^\]]*\]/g, (_, name: string) => `{${name || 'path'}*}`)
    .replace(/\[\[(\w+)[^\]]*\]\]/g, '{$1?}')
    .replace(/\[(\w+)[^\]]*\]/g, '{$1}');
}

/** Reads an export of the traced file as middleware of the application in `folder`. */
export function readFileMiddleware(tracer: Tracer, group: string, folder: string, exported: string): void {
  const { file, evaluator } = tracer;
  if (!file.exports.has(exported)) return;
  const name = exported === 'default' ? posix.parse(file.path).name : exported;
  addAppMiddleware(tracer, { name, value: evaluator.member({ kind: 'module', file }, exported), group, folder });
}

/** The one file whose path ends with the text that an option gives, also through a function that resolves it. */
export function fileNamedBy(
  tracer: Tracer,
  { file, facts, evaluator, frame }: Call,
  key: string,
): CodeFile | undefined {
  const [options] = facts.args;
  const properties = typeof options === 'object' && options?.kind === 'object' ? options.properties : [];
  const [, written = null] = properties.find(([name]) => name === key) ?? [];
  const isResolved = typeof written === 'object' && written?.kind === 'call';
  const value = isResolved ? evaluator.callAt(frame, written.index).args.at(-1) : evaluator.evaluate(written, frame);
  return fileEndingIn(tracer, file.repo, plainText(value));
}

/** The text may begin with an alias such as `~/`, and lack its extension. */
export function fileEndingIn(tracer: Tracer, repo: string, text: string | undefined): CodeFile | undefined {
  if (text === undefined) return undefined;
  const ending = `/${text.replace(/^([.~@]{1,2}\/)+/, '')}`;
  const paths = tracer.remember(`paths of ${repo}`, () => pathsUnder(tracer.evaluator, repo, ''));
  const isNamed = (path: string): boolean => [path, path.replace(/\.\w+$/, '')].some((it) => `/${it}`.endsWith(ending));
  const [path, ...others] = paths.filter(isNamed);
  return path !== undefined && others.length === 0 ? codeFileAt(tracer.evaluator, repo, path) : undefined;
}
