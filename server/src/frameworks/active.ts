import type { CodeFile } from '../graph/code-file';
import { packageOf } from '../graph/evaluator/modules';
import type { PackageInfo } from '../model/project';
import type { Framework } from './framework';
import { FRAMEWORKS } from './index';

/** Picks the frameworks that are worth showing a file to. */
export class ActiveFrameworks {
  private readonly byRepository = new Map<string, Set<Framework>>();

  constructor(private readonly packages: readonly PackageInfo[]) {}

  of(file: CodeFile): Framework[] {
    const declared = this.declaredIn(file.repo, file.isPython);
    const imported = file.code.imports.map(({ specifier }) => packageOf(specifier, file.isPython));
    return FRAMEWORKS.filter(
      (framework) => speaks(framework, file.isPython) && (declared.has(framework) || names(framework, imported)),
    );
  }

  private declaredIn(repo: string, isPython: boolean): Set<Framework> {
    const key = `${isPython} ${repo}`;
    let active = this.byRepository.get(key);
    if (!active) {
      const manifests = this.packages.filter((it) => it.repo === repo && (it.ecosystem === 'python') === isPython);
      const all = manifests.flatMap(({ dependencies }) => dependencies.map(({ name }) => name));
      const declared = Array.from(new Set(all), (name) => name.toLowerCase());
      active = new Set(FRAMEWORKS.filter((it) => declared.length === 0 || !it.packages || names(it, declared)));
      this.byRepository.set(key, active);
    }
    return active;
  }
}

function speaks({ language }: Framework, isPython: boolean): boolean {
  return language === 'any' || (language === 'python') === isPython;
}

function names({ packages = [] }: Framework, found: readonly string[]): boolean {
  return packages.some((it) => (typeof it === 'string' ? found.includes(it) : found.some((name) => it.test(name))));
}
