import type { Semantics } from '../languages/language';
import type { PackageInfo } from '../model/project';
import type { CodeFile, CodeSource } from './api';
import type { Framework } from './framework';
import { FRAMEWORKS } from './index';
import { projectRules } from './project-rules';

/** Picks the frameworks that are worth showing a file to. */
export class ActiveFrameworks {
  private readonly byRepository = new Map<string, Set<Framework>>();

  private readonly packages: readonly PackageInfo[];
  private readonly candidates: readonly Framework[];

  constructor({ packages, rules }: Pick<CodeSource, 'packages' | 'rules'>) {
    this.packages = packages;
    this.candidates = rules.length > 0 ? [...FRAMEWORKS, projectRules] : FRAMEWORKS;
  }

  of(file: CodeFile): Framework[] {
    const declared = this.declaredIn(file.repo, file.semantics);
    const imported = file.code.imports.map(({ specifier }) => file.semantics.packageOf(specifier));
    return this.candidates.filter(
      (framework) => speaks(framework, file.semantics) && (declared.has(framework) || names(framework, imported)),
    );
  }

  private declaredIn(repo: string, { ecosystem }: Semantics): Set<Framework> {
    const key = `${ecosystem} ${repo}`;
    let active = this.byRepository.get(key);
    if (!active) {
      const manifests = this.packages.filter((it) => it.repo === repo && it.ecosystem === ecosystem);
      const all = manifests.flatMap(({ dependencies }) => dependencies.map(({ name }) => name));
      const declared = Array.from(new Set(all), (name) => name.toLowerCase());
      active = new Set(this.candidates.filter((it) => declared.length === 0 || !it.packages || names(it, declared)));
      this.byRepository.set(key, active);
    }
    return active;
  }
}

function speaks({ language }: Framework, { name }: Semantics): boolean {
  return language === 'any' || language === name;
}

function names({ packages = [] }: Framework, found: readonly string[]): boolean {
  return packages.some((it) => (typeof it === 'string' ? found.includes(it) : found.some((name) => it.test(name))));
}
