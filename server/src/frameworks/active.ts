import type { Semantics } from '../languages/language';
import { remembered } from '../model/list-map';
import type { PackageInfo } from '../model/project';
import type { CodeFile, CodeSource } from './api';
import type { Framework } from './framework';
import { FRAMEWORKS } from './index';
import { projectRules } from './project-rules';

/** Picks the frameworks that are worth showing a file to. */
export class ActiveFrameworks {
  private readonly byRepository = new Map<string, Set<Framework>>();
  private readonly byPackage = new Map<string, Framework[]>();
  private readonly homes = new Map<string, string[]>();
  private readonly lists = new Map<string, Framework[]>();
  private readonly packages: readonly PackageInfo[];
  private readonly candidates: readonly Framework[];
  private readonly all: Set<Framework>;

  constructor({ packages, rules }: Pick<CodeSource, 'packages' | 'rules'>) {
    this.packages = packages;
    this.candidates = rules.length > 0 ? [...FRAMEWORKS, projectRules] : FRAMEWORKS;
    this.all = new Set(this.candidates);
  }

  /** Files that have the same frameworks get the same list, so that what is made from it can be kept. */
  of(file: CodeFile): readonly Framework[] {
    const { repo, semantics, code } = file;
    const isDescribed = this.homesIn(repo, semantics).some((home) => file.path.startsWith(home));
    const declared = isDescribed ? this.declaredIn(repo, semantics) : this.all;
    const imported = code.imports.flatMap(({ specifier }) => this.activatedBy(semantics.packageOf(specifier)));
    const added = new Set(imported.filter((it) => !declared.has(it)));
    const key = `${repo} ${isDescribed} ${semantics.name} ${Array.from(added, (it) => this.candidates.indexOf(it)).join()}`;
    let active = this.lists.get(key);
    if (!active) {
      active = this.candidates.filter((it) => speaks(it, semantics) && (declared.has(it) || added.has(it)));
      this.lists.set(key, active);
    }
    return active;
  }

  private activatedBy(name: string): Framework[] {
    let frameworks = this.byPackage.get(name);
    if (!frameworks) this.byPackage.set(name, (frameworks = this.candidates.filter((it) => names(it, [name]))));
    return frameworks;
  }

  /** The folders that a manifest speaks for. One in `docs/` says nothing of the code beside that folder. */
  private homesIn(repo: string, { ecosystem }: Semantics): string[] {
    return remembered(this.homes, `${ecosystem} ${repo}`, () =>
      this.packages
        .filter((it) => it.repo === repo && it.ecosystem === ecosystem)
        .map(({ path }) => path.replace(/(requirements\/)?[^/]*$/, '')),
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

/** Whether declaring a package can change what a framework finds. */
export function isKnownPackage(name: string): boolean {
  return FRAMEWORKS.some((it) => names(it, [name]));
}

function speaks({ language }: Framework, { name }: Semantics): boolean {
  return language === 'any' || language === name;
}

function names({ packages = [] }: Framework, found: readonly string[]): boolean {
  return packages.some((it) => (typeof it === 'string' ? found.includes(it) : found.some((name) => it.test(name))));
}
