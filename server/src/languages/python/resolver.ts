import { posix } from 'node:path';
import type { FileTree } from '../file-tree';
import type { ModuleResolver, ResolvedModule } from '../language';

/** A package has a folder, and a file too unless it is a namespace package. */
export class PythonResolver implements ModuleResolver {
  constructor(private readonly tree: FileTree) {}

  resolve(folder: string, specifier: string, probes: string[]): ResolvedModule | undefined {
    const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(specifier) ?? [];
    const relative = dotted.replaceAll('.', '/');
    if (dots) return this.moduleAt(posix.resolve(folder, '../'.repeat(dots.length - 1), relative), probes, !relative);
    const paths = this.searchPath(folder, probes).map((root) => `${root}/${relative}`);
    for (const path of paths) {
      const found = this.regularModuleAt(path, probes, false);
      if (found) return found;
    }
    // A folder without `__init__.py` loses to an installed package of its name, such as `alembic`.
    if (this.isDependency(dotted.split('.')[0] ?? '')) return undefined;
    const namespace = paths.find((path) => this.tree.holdsAny(path, '.py', probes));
    return namespace === undefined ? undefined : { folder: namespace };
  }

  submodule(folder: string, name: string, probes: string[]): ResolvedModule | undefined {
    return this.moduleAt(`${folder}/${name}`, probes);
  }

  private moduleAt(path: string, probes: string[], isPackage = false): ResolvedModule | undefined {
    return (
      this.regularModuleAt(path, probes, isPackage) ??
      (this.tree.holdsAny(path, '.py', probes) ? { folder: path } : undefined)
    );
  }

  private regularModuleAt(path: string, probes: string[], isPackage: boolean): ResolvedModule | undefined {
    const key = this.tree.probe(path, isPackage ? ['/__init__.py'] : ['/__init__.py', '.py', '.pyi'], probes);
    return key === undefined ? undefined : { key, folder: key.endsWith('__init__.py') ? path : undefined };
  }

  /** The folders above the importer that are no packages themselves, then those of the project's Python packages. */
  private searchPath(folder: string, probes: string[]): string[] {
    const above = [...this.tree.upwards(folder)];
    const roots = above.filter((it) => !this.tree.probe(`${it}/__init__`, ['.py'], probes));
    const packages = this.tree.files.packages
      .filter(({ ecosystem }) => ecosystem === 'python')
      .map(({ repo, path }) => posix.dirname(this.tree.absolute(repo, path)));
    const top = above.at(-1) ?? folder;
    const enclosing = above.filter((it) => it === top || packages.includes(it));
    return [
      ...new Set([...roots, ...[...enclosing, ...packages].flatMap((it) => [it, `${it}/src`]), posix.dirname(top)]),
    ];
  }

  private isDependency(name: string): boolean {
    return this.tree.files.packages.some(
      ({ ecosystem, dependencies }) =>
        ecosystem === 'python' && dependencies.some((it) => it.name.toLowerCase() === name),
    );
  }
}
