import { posix } from 'node:path';
import type { FileKey } from '../../model/ids';
import type { CodeFile } from '../code-file';
import { FileTree, type ProjectFiles } from './file-tree';
import { NodeResolver } from './node-resolver';
import { PythonResolver } from './python-resolver';

/** With neither `key` nor `folder`, the import leads out of the project. */
export interface Resolution {
  key?: FileKey;
  /** A Python package's folder. */
  folder?: string;
  /** The dependency keys under which this answer may change. */
  probes: string[];
}

/** Finds the file behind an import. It remembers its answers, so it lasts only while the list of files does. */
export class ImportResolver {
  private readonly tree: FileTree;
  private readonly node: NodeResolver;
  private readonly python: PythonResolver;
  private readonly answers = new Map<string, Resolution>();

  constructor(files: ProjectFiles) {
    this.tree = new FileTree(files);
    this.node = new NodeResolver(this.tree);
    this.python = new PythonResolver(this.tree);
  }

  resolve(from: Pick<CodeFile, 'key' | 'isPython'>, specifier: string): Resolution {
    const question = `${from.key.slice(0, from.key.lastIndexOf('/') + 1 || from.key.indexOf(':') + 1)}\n${from.isPython}${specifier}`;
    let answer = this.answers.get(question);
    if (!answer) {
      const folder = posix.dirname(this.tree.absoluteOf(from.key));
      const probes: string[] = [];
      answer = from.isPython
        ? { ...this.python.resolve(folder, specifier, probes), probes }
        : { key: this.node.resolve(folder, specifier, probes), probes };
      this.answers.set(question, answer);
    }
    return answer;
  }

  submodule(folder: string, name: string): Resolution {
    const probes: string[] = [];
    return { ...this.python.moduleAt(`${folder}/${name}`, probes), probes };
  }
}

/** Files whose content or presence can change how any import resolves. */
export function affectsResolution(path: string): boolean {
  return /(^|\/)([tj]sconfig[^/]*|package)\.json$/.test(path);
}
