import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { isJsonObject } from '../../platform/state-format';
import type { FileTree } from '../file-tree';

/** The compiler options that bear on resolution, with absolute paths. */
export interface CompilerPaths {
  baseUrl?: string;
  paths?: { from: string; patterns: [pattern: string, targets: string[]][] };
  outDir?: string;
  rootDir?: string;
  rootDirs?: string[];
  moduleSuffixes?: string[];
}

const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'];
const PATH_OPTIONS = ['baseUrl', 'paths', 'outDir', 'rootDir', 'rootDirs', 'moduleSuffixes'] as const;
const MAX_EXTENDS = 10;

export type Json = Record<string, unknown>;

export function readJson(tree: FileTree, file: string): Json | undefined {
  const text = tree.read(file);
  return text === undefined ? undefined : parseJson(text);
}

export function parseJson(text: string): Json | undefined {
  const json: unknown = parse(text, [], { allowTrailingComma: true });
  return isJsonObject(json) ? json : undefined;
}

/** All that is read of a `tsconfig.json`. */
export function pathSettingsIn(text: string): unknown {
  const json = parseJson(text);
  const options = optionsIn(json);
  return [json?.extends, json?.references, PATH_OPTIONS.map((name) => options[name])];
}

function optionsIn(json: Json | undefined): Partial<Record<(typeof PATH_OPTIONS)[number], unknown>> {
  return isJsonObject(json?.compilerOptions) ? json.compilerOptions : {};
}

function stringsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

export class Tsconfigs {
  private readonly byFolder = new Map<string, CompilerPaths>();

  constructor(
    private readonly tree: FileTree,
    /** The folder of a workspace package, for `extends` without `node_modules`. */
    private readonly packageFolder: (name: string, from: string) => string | undefined,
  ) {}

  nearest(folder: string): CompilerPaths {
    let options = this.byFolder.get(folder);
    if (!options) {
      const file = CONFIG_NAMES.map((name) => `${folder}/${name}`).find((it) => this.tree.keyAt(it));
      const parent = posix.dirname(folder);
      options = file ? this.load(file, 0) : parent !== folder && this.tree.locate(parent) ? this.nearest(parent) : {};
      this.byFolder.set(folder, options);
    }
    return options;
  }

  private load(file: string, depth: number): CompilerPaths {
    const json = depth < MAX_EXTENDS ? readJson(this.tree, file) : undefined;
    if (!json) return {};
    const folder = posix.dirname(file);
    const options: CompilerPaths = {};
    for (const base of stringsOf(json.extends)) {
      const found = this.findBase(base, folder);
      if (found) Object.assign(options, this.load(found, depth + 1));
    }
    const own = optionsIn(json);
    const absolute = (value: string): string =>
      value.startsWith('${') ? value : posix.resolve(folder, slashed(value));
    if (own.rootDirs) options.rootDirs = stringsOf(own.rootDirs).map(absolute);
    if (own.moduleSuffixes) options.moduleSuffixes = stringsOf(own.moduleSuffixes);
    for (const name of ['baseUrl', 'outDir', 'rootDir'] as const) {
      const [value] = stringsOf(own[name]);
      if (value !== undefined) options[name] = absolute(value);
    }
    if (isJsonObject(own.paths)) {
      const patterns = Object.entries(own.paths).map(([pattern, to]): [string, string[]] => [
        pattern,
        stringsOf(to).map(slashed),
      ]);
      options.paths = { from: folder, patterns };
    }
    return depth === 0 ? this.finish(options, json, folder) : options;
  }

  private finish(options: CompilerPaths, json: Json, folder: string): CompilerPaths {
    // A solution file holds no options itself; the projects that it lists beside it do.
    for (const reference of !options.paths && Array.isArray(json.references) ? json.references : []) {
      const [path] = isJsonObject(reference) ? stringsOf(reference.path) : [];
      const file = path === undefined ? undefined : posix.resolve(folder, slashed(path));
      const listed = file?.endsWith('.json') && posix.dirname(file) === folder ? this.load(file, 1) : {};
      if (listed.paths) return this.finish({ ...options, ...listed }, {}, folder);
    }
    const expand = (path: string): string => posix.normalize(path.replace('${configDir}', folder));
    for (const name of ['baseUrl', 'outDir', 'rootDir'] as const) options[name] &&= expand(options[name]);
    options.rootDirs &&= options.rootDirs.map(expand);
    for (const entry of options.paths?.patterns ?? []) entry[1] = entry[1].map(expand);
    return options;
  }

  private findBase(specifier: string, folder: string): string | undefined {
    const stems: string[] = [];
    if (specifier.startsWith('.')) stems.push(posix.resolve(folder, slashed(specifier)));
    else {
      const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
      const workspace = this.packageFolder(name, folder);
      if (workspace) stems.push(workspace + rest);
      for (const above of this.tree.upwards(folder)) stems.push(`${above}/node_modules/${specifier}`);
    }
    return stems
      .flatMap((stem) => (stem.endsWith('.json') ? [stem] : [`${stem}.json`, `${stem}/tsconfig.json`]))
      .find((file) => this.tree.read(file) !== undefined);
  }
}

function slashed(path: string): string {
  return path.replaceAll('\\', '/');
}

/** A path, then the same place in each of the other folders that `rootDirs` merges with its own. */
export function inRootDirs({ rootDirs = [] }: CompilerPaths, path: string): string[] {
  const [own] = rootDirs.filter((folder) => path.startsWith(`${folder}/`)).sort((a, b) => b.length - a.length);
  if (own === undefined) return [path];
  return [path, ...rootDirs.filter((folder) => folder !== own).map((folder) => folder + path.slice(own.length))];
}

/** The absolute paths that `paths` maps a specifier to: an exact pattern wins, then the longest prefix. */
export function mapPaths({ paths, baseUrl }: CompilerPaths, specifier: string): string[] {
  let best: { targets: string[]; star: string; length: number } | undefined;
  for (const [pattern, targets] of paths?.patterns ?? []) {
    const star = pattern.indexOf('*');
    const [prefix, suffix] = star < 0 ? [pattern, ''] : [pattern.slice(0, star), pattern.slice(star + 1)];
    const matches = star < 0 ? pattern === specifier : specifier.startsWith(prefix) && specifier.endsWith(suffix);
    const length = star < 0 ? Infinity : prefix.length;
    if (matches && length > (best?.length ?? -1)) {
      best = { targets, star: specifier.slice(prefix.length, specifier.length - suffix.length), length };
    }
  }
  const star = best?.star ?? '';
  return (
    best?.targets.map((target) =>
      posix.resolve(
        baseUrl ?? paths?.from ?? '/',
        target.replace('*', () => star),
      ),
    ) ?? []
  );
}
