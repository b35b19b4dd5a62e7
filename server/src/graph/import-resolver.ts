import { posix } from 'node:path';
import { semanticsOf } from '../languages/file-kinds';
import { FileTree, type ProjectFiles } from '../languages/file-tree';
import type { ModuleResolver, ResolvedModule, Semantics } from '../languages/language';
import type { FileKey } from '../model/ids';

export interface Resolution extends ResolvedModule {
  /** The dependency keys under which this answer may change. */
  probes: string[];
}

/** Finds the file behind an import. It remembers its answers, so it lasts only while the list of files does. */
export class ImportResolver {
  private readonly tree: FileTree;
  private readonly resolvers = new Map<Semantics, ModuleResolver>();
  private readonly answers = new Map<string, Resolution>();

  constructor(files: ProjectFiles) {
    this.tree = new FileTree(files);
  }

  resolve(from: FileKey, specifier: string, semantics = semanticsOf(from)): Resolution {
    const question = `${from.slice(0, from.lastIndexOf('/') + 1 || from.indexOf(':') + 1)}\n${semantics?.name} ${specifier}`;
    let answer = this.answers.get(question);
    if (!answer) {
      const folder = posix.dirname(this.tree.absoluteOf(from));
      const probes: string[] = [];
      answer = { ...(semantics && this.resolverFor(semantics).resolve(folder, specifier, probes)), probes };
      this.answers.set(question, answer);
    }
    return answer;
  }

  /** Whether importing a name from a package may import a module. */
  hasSubmodules(semantics: Semantics): boolean {
    return this.resolverFor(semantics).submodule !== undefined;
  }

  submodule(semantics: Semantics, folder: string, name: string): Resolution {
    const probes: string[] = [];
    return { ...this.resolverFor(semantics).submodule?.(folder, name, probes), probes };
  }

  private resolverFor(semantics: Semantics): ModuleResolver {
    const resolver = this.resolvers.get(semantics) ?? semantics.createResolver(this.tree);
    this.resolvers.set(semantics, resolver);
    return resolver;
  }
}
