import { posix } from 'node:path';
import { getLibFiles, libFolderInMemoryPath } from '@ts-morph/common';
import { ts } from 'ts-morph';
import { ImportResolver } from '../../graph/import-resolver';
import { isPlainScript } from '../../languages/file-kinds';
import { type FileKey, fileKey, splitFileKey } from '../../model/ids';
import { pathWithin, realPath, statIfPresent } from '../../platform/files';
import { readProjectFile } from '../../project/read-file';
import type { CheckRequest } from './messages';

/** One program serves the whole project. Our resolver applies each file's own `tsconfig.json`. */
const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  allowJs: true,
  strict: true,
  experimentalDecorators: true,
  skipLibCheck: true,
  noEmit: true,
  types: [],
};

/** A program that reads only what the project's rules allow, and the compiler's own libraries. */
export class ProjectProgram {
  readonly program: ts.Program;
  private readonly indexed: ReadonlySet<FileKey>;

  constructor(private readonly request: CheckRequest) {
    this.indexed = new Set(request.files);
    const globals = request.files.filter((key) => key.endsWith('.d.ts'));
    const roots = [...request.questions.map(([key]) => key), ...globals].map((key) => this.pathOf(key));
    this.program = ts.createProgram(roots, OPTIONS, this.host());
  }

  pathOf(key: FileKey): string {
    const { repo, path } = splitFileKey(key);
    const root = this.request.project.repositories.find(({ id }) => id === repo)?.root ?? '';
    return `${root.replaceAll('\\', '/')}/${path}`;
  }

  /** Undefined for a file that is not indexed. */
  keyOf(file: string): FileKey | undefined {
    return this.placesOf(file)
      .map(({ repo, path }) => fileKey(repo, path))
      .find((key) => this.indexed.has(key));
  }

  private placesOf(file: string): { repo: string; path: string }[] {
    return this.request.project.repositories.flatMap(({ id, root }) => {
      const path = pathWithin(root, file);
      return path === undefined ? [] : [{ repo: id, path }];
    });
  }

  private host(): ts.CompilerHost {
    const { project, packages, files } = this.request;
    const libraries = new Map(
      getLibFiles().map(({ fileName, text }) => [`${libFolderInMemoryPath}/${fileName}`, text]),
    );
    const readFile = (file: string): string | undefined => {
      const [place] = this.placesOf(file);
      return libraries.get(file) ?? (place && readProjectFile(project, place.repo, place.path));
    };
    const resolver = new ImportResolver({
      repositories: project.repositories,
      packages,
      has: (key) => this.indexed.has(key),
      keys: (isWanted) => files.filter(isWanted),
      read: (repo, path) => readProjectFile(project, repo, path),
    });
    const cache = ts.createModuleResolutionCache(project.root, (file) => file, OPTIONS);
    const host: ts.CompilerHost = {
      readFile,
      fileExists: (file) =>
        libraries.has(file) || (this.placesOf(file).length > 0 && statIfPresent(file)?.isFile() === true),
      directoryExists: (folder) => statIfPresent(folder)?.isDirectory() === true,
      realpath: (file) => realPath(file).replaceAll('\\', '/'),
      getSourceFile: (file, options) => {
        const text = readFile(file);
        return text === undefined ? undefined : ts.createSourceFile(file, text, options);
      },
      resolveModuleNameLiterals: (literals, from) =>
        literals.map(({ text }) => {
          const key = this.keyOf(from);
          const own = key === undefined ? undefined : resolver.resolve(key, text).key;
          if (own === undefined || !isPlainScript(own)) return ts.resolveModuleName(text, from, OPTIONS, host, cache);
          return {
            resolvedModule: {
              resolvedFileName: this.pathOf(own),
              extension: /\.d\.ts$/.exec(own)?.[0] ?? posix.extname(own),
            },
          };
        }),
      getDefaultLibFileName: (options) => `${libFolderInMemoryPath}/${ts.getDefaultLibFileName(options)}`,
      getDefaultLibLocation: () => libFolderInMemoryPath,
      getCurrentDirectory: () => project.root,
      getCanonicalFileName: (file) => file,
      useCaseSensitiveFileNames: () => true,
      getNewLine: () => '\n',
      writeFile: () => undefined,
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    };
    return host;
  }
}
