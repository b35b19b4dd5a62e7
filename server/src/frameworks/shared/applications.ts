import { posix } from 'node:path';
import { folderOf } from '../../model/dependencies';
import { fileKey } from '../../model/ids';
import { invoke, is, known, plainText, type Tracer, type Value } from '../api';
import { addGapAt } from './gaps';
import { option, plainTextsIn } from './values';

const CONFIG_EXTENSIONS = ['js', 'mjs', 'ts', 'cjs', 'mts'];
const MAX_WRAPPERS = 6;

/** What makes a folder an application of a framework: one of these dependencies, or a file such as `name.config.ts`. */
export interface ApplicationKind {
  name: string;
  packages: string[];
}

/**
 * Whether the manifest in `home`, a folder that is empty or ends with `/`, declares a dependency. That must be among
 * some framework's `packages`, since no file is linked again when another one comes or goes.
 */
export function dependsOn({ evaluator }: Tracer, repo: string, home: string, dependency: string): boolean {
  return evaluator.codebase.source.packages.some(
    (it) =>
      it.repo === repo &&
      folderOf(it.path) === home.slice(0, -1) &&
      it.dependencies.some(({ name }) => name === dependency),
  );
}

/** The configuration of the application in `home`; null if it has none that we can read, undefined if there is no application. */
export function configOf(
  tracer: Tracer,
  home: string,
  { name, packages }: ApplicationKind,
  repo = tracer.file.repo,
): Value | undefined {
  const { evaluator } = tracer;
  const path = CONFIG_EXTENSIONS.map((it) => `${home}${name}.config.${it}`).find((it) => tracer.hasFile(repo, it));
  const file = path === undefined ? undefined : evaluator.codebase.file(fileKey(repo, path));
  if (!file) return packages.some((it) => dependsOn(tracer, repo, home, it)) ? null : undefined;
  evaluator.moduleFrame(file);
  return unwrapped(tracer, evaluator.member({ kind: 'module', file }, 'default'), 0);
}

/** Where the traced file is an application's configuration, says if the setting at `keys` puts all its paths below a base. */
export function noteBasePath(tracer: Tracer, kind: ApplicationKind, keys: readonly string[]): void {
  const { file, evaluator } = tracer;
  const { dir, name } = posix.parse(file.path);
  if (name !== `${kind.name}.config`) return;
  const setting = keys.reduce(
    (holder, key) => option(evaluator, holder, key),
    configOf(tracer, dir && `${dir}/`, kind),
  );
  for (const base of plainTextsIn(setting).filter((it) => /\w/.test(it))) addGapAt(tracer, 'base', base, file, 1);
}

/** Plugins wrap the configuration, and it may be a function of the build phase. */
function unwrapped(tracer: Tracer, config: Value, depth: number): Value {
  const value = known(config);
  if (depth > MAX_WRAPPERS) return null;
  if (is(value, 'function')) return unwrapped(tracer, invoke(tracer.evaluator, value), depth + 1);
  return is(value, 'external') ? unwrapped(tracer, value.call?.at(0) ?? null, depth + 1) : value;
}

/** The folder that a setting names, as empty or with a `/` at its end. */
export function folderSetting({ evaluator }: Tracer, config: Value, name: string): string | undefined {
  const written = plainText(known(option(evaluator, config, name) ?? null));
  return written === undefined ? undefined : posix.join(written, '/').replace(/^\.?\//, '');
}

/** Where the traced file lies in its application. */
export interface Place {
  /** The application's folder, which is empty or ends with `/`. */
  home: string;
  /** The rest of the file's path, below the folder that it was looked for in. */
  inside: string;
}

/** The place of a file in one of the folders that an application's configuration gives, each ending with `/`. */
export function placeIn(
  tracer: Tracer,
  kind: ApplicationKind,
  foldersOf: (config: Value) => string[],
): Place | undefined {
  const { path } = tracer.file;
  const homes = ['', ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1))];
  for (const home of homes.toReversed()) {
    const config = configOf(tracer, home, kind);
    const folder = config === undefined ? undefined : foldersOf(config).find((it) => path.startsWith(home + it));
    if (folder !== undefined) return { home, inside: path.slice(home.length + folder.length) };
  }
  return undefined;
}
