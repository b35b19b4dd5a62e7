import { posix } from 'node:path';
import type { Target } from '../graph/questions/target';
import type { IndexedFile } from '../model/graph';
import { fileKey } from '../model/ids';
import type { Category, KnowledgeEntry } from '../model/knowledge';
import { addToList } from '../model/list-map';
import type { Repository } from '../model/project';
import { isJsonObject, parseJsonObject } from '../platform/state-format';
import { detectStack } from '../project/stack';
import { hashOf } from '../text/hash';
import { count } from '../text/plural';
import { redactSecrets } from '../text/redact';
import type { Checkout } from './checkout';
import { textOf } from './evidence/source';
import { placeOfTarget } from './evidence/verdict';
import { DERIVED_PREFIX } from './record-stores';

interface DerivedClaim {
  category: Category;
  claim: string;
  targets: Target[];
  confidence?: number;
}

type Deriver = (checkout: Checkout, repository: Repository, files: () => IndexedFile[]) => DerivedClaim;

const MAX_NAMED = 12;
const MAX_EVIDENCE = 5;
const USUAL_ENTRY =
  /^(?:src\/|app\/)?(?:(?:main|index|server|app|cli)\.[cm]?[jt]sx?|layout\.[jt]sx|app\/layout\.[jt]sx|(?:\w+\/)?(?:main|app|manage|wsgi|asgi|__main__)\.py)$/;

const asTargets = (files: IndexedFile[]): Target[] => files.map((file) => ({ kind: 'file', file }));

function named(names: string[]): string {
  return (
    names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '')
  );
}

/** Largest first. */
function groupsOf<T>(items: readonly T[], nameOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) addToList(groups, nameOf(item), item);
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

const stack: Deriver = ({ project, index }, repository, files) => {
  const packages = index.packages().filter(({ repo }) => repo === repository.id);
  const { languages, runtimes, frameworks, packageManager } = detectStack(project, repository, files(), packages);
  const manifests = packages
    .flatMap(({ repo, path }) => index.file(fileKey(repo, path)) ?? [])
    .sort((a, b) => a.path.length - b.path.length);
  const facets = {
    languages: languages.filter((it) => it !== 'prose'),
    runtime: runtimes,
    frameworks,
    packages: packageManager ? [packageManager] : [],
  };
  const parts = Object.entries(facets).flatMap(([facet, names]) =>
    names.length ? `${facet} ${names.join(', ')}` : [],
  );
  const shown = manifests.length
    ? manifests
    : files()
        .filter(({ role }) => role === 'source')
        .slice(0, 1);
  return {
    category: 'architecture',
    claim: `Stack: ${parts.join('; ')}.`,
    targets: parts.length ? asTargets(shown) : [],
  };
};

const entryPoints: Deriver = (checkout, { id }, files) => {
  const { index } = checkout;
  const manifests = index.packages().filter(({ repo }) => repo === id);
  const declared = manifests.flatMap(({ path, ecosystem }) => {
    const file = ecosystem === 'npm' ? index.file(fileKey(id, path)) : undefined;
    const { main, bin, scripts } = (file && parseJsonObject(textOf(checkout, file))) ?? {};
    const values = [
      main,
      ...(isJsonObject(bin) ? Object.values(bin) : [bin]),
      ...(isJsonObject(scripts) ? [scripts.start, scripts.dev] : []),
    ];
    return values
      .flatMap((value) => (typeof value === 'string' ? value.split(/\s+/) : []))
      .flatMap((word) => index.file(fileKey(id, posix.join(posix.dirname(path), word))) ?? []);
  });
  const folders = [...new Set(['', ...manifests.map(({ path }) => path.slice(0, path.lastIndexOf('/') + 1))])];
  const usual = files().filter(({ path }) =>
    folders.some((folder) => path.startsWith(folder) && USUAL_ENTRY.test(path.slice(folder.length))),
  );
  const found = [...new Map([...declared, ...usual].map((it) => [it.key, it])).values()].filter(
    ({ role }) => role === 'source',
  );
  const claim = `Entry points, by manifest or by usual name: ${named(found.map(({ path }) => path))}.`;
  return { category: 'architecture', claim, targets: asTargets(found), confidence: 0.8 };
};

const modules: Deriver = (_checkout, _repository, files) => {
  const sources = files().filter(({ role, path }) => role === 'source' && path.includes('/'));
  const groups = groupsOf(sources, ({ path }) => posix.dirname(path).split('/').slice(0, 2).join('/'));
  const claim = `The source lies in ${named(groups.map(([folder, all]) => `${folder} (${count(all.length, 'file')})`))}.`;
  return { category: 'modules', claim, targets: asTargets(groups.map(([, all]) => all[0]!)) };
};

const routes: Deriver = ({ index }, { id }) => {
  const own = index.surface().nodes.route.filter(({ repo }) => repo === id);
  const groups = groupsOf(own, ({ pattern }) => /^(?:\/(?:api|v\d+)(?=\/))*\/[^/]*/.exec(pattern)?.[0] ?? '/');
  const claim = `It serves ${count(own.length, 'route')}, under ${named(groups.map(([prefix, all]) => `${prefix} (${all.length})`))}.`;
  return { category: 'architecture', claim, targets: groups.map(([, all]) => ({ kind: 'entry', entry: all[0]! })) };
};

const tables: Deriver = ({ index }, { id }) => {
  const own = index.surface().nodes.table.filter(({ repo }) => repo === id);
  const claim = `Its data lies in ${count(own.length, 'table')}: ${named(own.map(({ name }) => name))}.`;
  return { category: 'architecture', claim, targets: own.map((table) => ({ kind: 'table', table })) };
};

/** What follows from the list of files outlasts a save, which must not cost a pass over all of them. */
let fromFiles = { basis: '', findings: new Map<string, DerivedClaim>() };

const DERIVERS = { stack, 'entry-points': entryPoints, modules, routes, tables };

/** What the index itself says about each repository. It is made anew with the index, and so is never stale. */
export function deriveKnowledge(checkout: Checkout): KnowledgeEntry[] {
  const { project, index } = checkout;
  const manifests = index.packages().map(({ repo, path }) => index.file(fileKey(repo, path))?.hash);
  const basis = JSON.stringify([index.structure, manifests, project]);
  if (fromFiles.basis !== basis) fromFiles = { basis, findings: new Map() };
  const find = (key: string, derive: () => DerivedClaim, isCheap: boolean): DerivedClaim => {
    if (isCheap || !fromFiles.findings.has(key)) fromFiles.findings.set(key, derive());
    return fromFiles.findings.get(key) as DerivedClaim;
  };
  return project.repositories.flatMap((repository) => {
    let own: IndexedFile[] | undefined;
    const files = (): IndexedFile[] => (own ??= index.files().filter(({ repo }) => repo === repository.id));
    const slug = /^[\w.-]{1,60}$/.test(repository.id) ? repository.id : hashOf(repository.id);
    return Object.entries(DERIVERS).flatMap(([topic, derive]): KnowledgeEntry[] => {
      const {
        category,
        claim,
        targets,
        confidence = 1,
      } = find(
        `${repository.id} ${topic}`,
        () => derive(checkout, repository, files),
        derive === routes || derive === tables,
      );
      if (targets.length === 0) return [];
      const evidence = targets.slice(0, MAX_EVIDENCE).map((target) => ({
        kind: target.kind === 'lines' ? ('range' as const) : target.kind,
        ...placeOfTarget(
          index,
          target.kind === 'file' ? { kind: 'file', file: index.file(target.file.key) ?? target.file } : target,
        ),
        state: 'fresh' as const,
        stale: false,
      }));
      return [
        {
          id: `${DERIVED_PREFIX}${slug}-${topic}`,
          claim: redactSecrets(project.repositories.length > 1 ? `${repository.id}: ${claim}` : claim),
          category,
          confidence,
          status: 'ACTIVE',
          origin: 'derived',
          scope: { kind: 'REPOSITORY', repo: repository.id },
          source: 'derived',
          applies: true,
          evidence,
        },
      ];
    });
  });
}
