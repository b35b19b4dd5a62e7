import { posix } from 'node:path';
import { exports as exportsOf, imports as importsOf, type Package } from 'resolve.exports';
import { dependsOn } from '../../model/dependencies';
import type { FileKey } from '../../model/ids';
import type { RESOLVING_FIELDS } from '../../model/project';
import type { FileTree } from '../file-tree';
import type { ModuleResolver, ResolvedModule } from '../language';
import { Aliases } from './aliases';
import { type CompilerPaths, inRootDirs, mapPaths, readJson, Tsconfigs } from './tsconfig';

const EXTENSIONS = [
  '.ts',
  '.tsx',
  '.js',
  '.jsx',
  '.mts',
  '.cts',
  '.mjs',
  '.cjs',
  '.d.ts',
  '.vue',
  '.svelte',
  '.astro',
  '.json',
];
const INDEX_FILES = EXTENSIONS.map((extension) => `/index${extension}`);
/** TypeScript sources are imported under the name of their output. */
const SOURCES_OF: Record<string, string[]> = {
  '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
  '.jsx': ['.tsx', '.jsx'],
  '.mjs': ['.mts', '.mjs', '.d.mts'],
  '.cjs': ['.cts', '.cjs', '.d.cts'],
};
const IGNORED_FILES = ['.ts', '.js', '/index.ts', '/index.js'];
const ASSET = /\?|\.(s?css|less|json|svg|png|jpe?g|gif|webp|avif|woff2?|mp[34]|html|md)$/i;
const CONDITIONS = [['source'], ['development', 'import'], ['import', 'node'], ['require', 'node'], ['types']];
const OUTPUT_FOLDER = /^(?:dist|build|lib|out|es|esm|cjs)(?:\/(?:types|esm|cjs|es|src))?\//;
const SAMPLE_PACKAGE = /(^|\/)(__)?(fixtures?|examples?|templates?|mocks?)(__)?\//;

/** A change to any other field links no file again. */
type Manifest = Partial<Record<(typeof RESOLVING_FIELDS)[number], unknown>>;

/** Resolves the imports of TypeScript and JavaScript as the compiler does, against the indexed files. */
export class NodeResolver implements ModuleResolver {
  private readonly tsconfigs: Tsconfigs;
  private readonly aliases: Aliases;
  private readonly manifests = new Map<string, Manifest | undefined>();
  private readonly answers = new Map<string, { key: FileKey | undefined; probes: string[] }>();

  constructor(private readonly tree: FileTree) {
    this.aliases = new Aliases(tree);
    this.tsconfigs = new Tsconfigs(tree, (name, from) => this.workspaceFolder(name, from));
  }

  resolve(folder: string, specifier: string, probes: string[]): ResolvedModule {
    return { key: this.amongIndexed(folder, specifier, probes) ?? this.amongIgnored(folder, specifier) };
  }

  private amongIgnored(folder: string, specifier: string): FileKey | undefined {
    const stem = specifier.replace(/\.js$/, '');
    if (ASSET.test(stem)) return undefined;
    const { paths, baseUrl } = this.tsconfigs.nearest(folder);
    // A pattern that takes every name would have us look for each library on disk.
    const aliases = paths && { ...paths, patterns: paths.patterns.filter(([pattern]) => pattern !== '*') };
    const candidates = stem.startsWith('.')
      ? [posix.resolve(folder, stem)]
      : mapPaths({ paths: aliases, baseUrl }, stem);
    return firstOf(candidates, (path) => this.tree.borrow(path, IGNORED_FILES));
  }

  private amongIndexed(folder: string, written: string, probes: string[]): FileKey | undefined {
    const specifier = written.replace(/\?.*$/, '');
    if (specifier.startsWith('node:')) return undefined;
    const options = this.tsconfigs.nearest(folder);
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const isFolder = /(^|\/)\.{0,2}$/.test(specifier);
      const paths = inRootDirs(options, posix.resolve(folder, specifier));
      return firstOf(paths, (path) => this.withSuffix(options, path, probes, isFolder));
    }
    const mapped = [
      ...mapPaths(options, specifier),
      ...mapPaths(this.aliases.nearest(folder), specifier),
      ...(options.baseUrl ? [posix.join(options.baseUrl, specifier)] : []),
    ];
    return (
      firstOf(mapped, (path) => this.withSuffix(options, path, probes)) ??
      this.packageImport(folder, specifier, probes) ??
      firstOf(this.conventionalAliases(folder, specifier), (path) => this.fileOrFolder(path, probes))
    );
  }

  /** `moduleSuffixes` makes `./button` mean `button.ios.ts`. */
  private withSuffix(options: CompilerPaths, path: string, probes: string[], isFolder = false): FileKey | undefined {
    if (!options.moduleSuffixes?.length) return this.fileOrFolder(path, probes, isFolder);
    const suffixed = (stem: string): FileKey | undefined =>
      firstOf(options.moduleSuffixes ?? [], (suffix) =>
        this.file(
          stem.replace(/(\.[cm]?jsx?)?$/, (ending) => suffix + ending),
          probes,
        ),
      );
    return (
      (isFolder ? undefined : suffixed(path)) ?? suffixed(`${path}/index`) ?? this.fileOrFolder(path, probes, isFolder)
    );
  }

  private fileOrFolder(path: string, probes: string[], isFolder = false): FileKey | undefined {
    return this.remembered(isFolder ? `${path}/` : path, probes, (own) => {
      const file = isFolder ? undefined : this.file(path, own);
      return file ?? (this.manifest(path) ? this.entryOf(path, '.', own) : this.tree.probe(path, INDEX_FILES, own));
    });
  }

  /** Many folders ask for one path, each by a specifier of its own. */
  private remembered(
    question: string,
    probes: string[],
    find: (probes: string[]) => FileKey | undefined,
  ): FileKey | undefined {
    let answer = this.answers.get(question);
    if (!answer) {
      const own: string[] = [];
      this.answers.set(question, (answer = { key: find(own), probes: own }));
    }
    probes.push(...answer.probes);
    return answer.key;
  }

  private file(path: string, probes: string[]): FileKey | undefined {
    const extension = posix.extname(path);
    const sources = SOURCES_OF[extension];
    const source = sources && this.tree.probe(path.slice(0, -extension.length), sources, probes);
    return source ?? this.tree.probe(path, extension ? [...EXTENSIONS, ''] : EXTENSIONS, probes);
  }

  private packageImport(folder: string, specifier: string, probes: string[]): FileKey | undefined {
    if (specifier.startsWith('#')) {
      const home = this.nearestPackage(folder);
      const targets = home === undefined ? [] : targetsOf(importsOf, this.manifest(home), specifier);
      return firstOf(targets, (target) => this.sourceOf(home ?? '', target, probes));
    }
    const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const home = this.workspaceFolder(name, folder);
    if (home === undefined) return undefined;
    const manifest = this.tree.keyAt(`${home}/package.json`);
    if (manifest && subpath) probes.push(dependsOn.subpath(manifest, `.${subpath}`));
    return this.remembered(`${home}\n${subpath}`, probes, (own) => this.entryOf(home, `.${subpath}`, own));
  }

  private entryOf(home: string, subpath: string, probes: string[]): FileKey | undefined {
    const manifest = this.manifest(home) ?? {};
    const fields = subpath === '.' ? [manifest.source, manifest.module, manifest.main, manifest.types] : [];
    const targets = [
      ...targetsOf(exportsOf, manifest, subpath),
      ...fields.filter((field) => typeof field === 'string'),
      subpath,
      `src/${subpath}`,
    ];
    return firstOf(targets, (target) => this.sourceOf(home, target, probes));
  }

  /** A manifest names build output, which is not indexed; the source that it is built from is. */
  private sourceOf(home: string, target: string, probes: string[]): FileKey | undefined {
    const relative = posix.normalize(target).replace(/\/$/, '');
    const path = posix.resolve(home, relative);
    const stem = (file: string): string => file.replace(/(\.d)?\.[cm]?[jt]s$/, '');
    const candidates = [path];
    const { outDir, rootDir } = this.tsconfigs.nearest(home);
    if (outDir && path.startsWith(`${outDir}/`))
      candidates.push(stem((rootDir ?? `${home}/src`) + path.slice(outDir.length)));
    if (OUTPUT_FOLDER.test(relative)) {
      candidates.push(...['src/', ''].map((folder) => stem(`${home}/${relative.replace(OUTPUT_FOLDER, folder)}`)));
    }
    return firstOf(
      candidates,
      (it) => (it === home ? undefined : this.file(it, probes)) ?? this.tree.probe(it, INDEX_FILES, probes),
    );
  }

  /** Aliases that Nuxt, SvelteKit and Vue's tools declare in generated files, or in files that we never run. */
  private conventionalAliases(folder: string, specifier: string): string[] {
    const [, alias, rest = ''] = /^(\$lib|~~?|@@?)(\/.*)?$/.exec(specifier) ?? [];
    const home = alias === undefined ? undefined : this.nearestPackage(folder);
    if (home === undefined) return [];
    const bases = alias === '$lib' ? ['/src/lib'] : alias?.length === 2 ? [''] : ['/src', '/app', ''];
    return bases.map((base) => posix.normalize(home + base + rest));
  }

  private nearestPackage(folder: string): string | undefined {
    return [...this.tree.upwards(folder)].find((above) => this.manifest(above));
  }

  /** Of several packages with one name, the one nearest to the importer. */
  private workspaceFolder(name: string, from: string): string | undefined {
    let best: { folder: string; shared: number } | undefined;
    for (const { ecosystem, name: declared, repo, path } of this.tree.files.packages) {
      if (declared !== name || ecosystem !== 'npm') continue;
      const folder = posix.dirname(this.tree.absolute(repo, path));
      if (SAMPLE_PACKAGE.test(path) && !SAMPLE_PACKAGE.test(`${this.tree.locate(from)?.path}/`)) continue;
      let shared = 0;
      while (shared < folder.length && folder[shared] === from[shared]) shared++;
      if (shared > (best?.shared ?? -1)) best = { folder, shared };
    }
    return best?.folder;
  }

  private manifest(folder: string): Manifest | undefined {
    if (!this.manifests.has(folder)) {
      const file = `${folder}/package.json`;
      this.manifests.set(folder, this.tree.keyAt(file) ? readJson(this.tree, file) : undefined);
    }
    return this.manifests.get(folder);
  }
}

function targetsOf(
  lookUp: typeof exportsOf | typeof importsOf,
  manifest: Manifest | undefined,
  entry: string,
): string[] {
  return CONDITIONS.flatMap((conditions): string[] => {
    try {
      return lookUp({ name: '', ...manifest } as Package, entry, { conditions, unsafe: true }) ?? [];
    } catch {
      // The manifest has no such entry under these conditions.
      return [];
    }
  });
}

function firstOf<T>(candidates: readonly string[], find: (candidate: string) => T | undefined): T | undefined {
  for (const candidate of candidates) {
    const found = find(candidate);
    if (found !== undefined) return found;
  }
  return undefined;
}
