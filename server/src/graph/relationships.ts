import { splitFileKey } from '../model/ids';
import type { PackageInfo } from '../model/project';
import type { ProjectIndex } from '../model/project-index';
import type { Relationship } from '../model/surface';
import { compareText } from '../text/order';
import { folderOf } from '../model/dependencies';

const MAX_EVIDENCE = 5;
/** Code that imports other code needs it; a manifest may only say so, and a URL may be served by something else. */
const CONFIDENCE = { import: 1, manifest: 0.9, request: 0.7 };

type Evidence = Relationship['evidence'][number];

/** Which repositories and packages rely on which. */
export function findRelationships(index: ProjectIndex): Relationship[] {
  const found = new Map<string, Relationship>();
  const add = (from: string | undefined, to: string | undefined, confidence: number, evidence: Evidence): void => {
    if (from === undefined || to === undefined || from === to) return;
    const key = `${from}\n${to}`;
    const relationship = found.get(key) ?? { kind: 'depends_on', from, to, confidence, evidence: [] };
    relationship.confidence = Math.max(relationship.confidence, confidence);
    if (relationship.evidence.length < MAX_EVIDENCE) relationship.evidence.push(evidence);
    found.set(key, relationship);
  };
  const packages = index.packages().filter(({ name }) => name !== undefined);
  const repositories = new Set(index.files().map(({ repo }) => repo));
  if (repositories.size < 2 && packages.length < 2) return [];
  const owner = packageFinder(packages);
  const relate = (site: Evidence, target: { repo: string; path: string }, confidence: number): void => {
    add(site.repo, target.repo, confidence, site);
    add(owner(site), owner(target), confidence, site);
  };

  for (const { repo, path, ecosystem, dependencies } of index.packages()) {
    for (const { name, line } of dependencies) {
      const named = packages.filter((it) => it.name === name && it.ecosystem === ecosystem);
      const target = named.find((it) => it.repo === repo) ?? named[0];
      if (target) relate({ repo, path, line, note: `declares ${name}` }, target, CONFIDENCE.manifest);
    }
  }

  for (const { key, repo, path } of index.files()) {
    for (const [to, line] of index.importsOf(key)) {
      const target = splitFileKey(to);
      relate({ repo, path, line, note: `imports ${target.path}` }, target, CONFIDENCE.import);
    }
  }
  const routes = new Map(index.surface().nodes.route.map((route) => [route.id, route]));
  for (const { repo, path, line, routes: matched } of index.surface().requests) {
    for (const route of matched.flatMap((id) => routes.get(id) ?? [])) {
      relate({ repo, path, line, note: `requests ${route.method} ${route.pattern}` }, route, CONFIDENCE.request);
    }
  }
  return [...found].sort(([a], [b]) => compareText(a, b)).map(([, relationship]) => relationship);
}

/** `package:NAME` of the nearest manifest above a file. */
function packageFinder(packages: readonly PackageInfo[]): (file: { repo: string; path: string }) => string | undefined {
  const byFolder = new Map(packages.map(({ repo, path, name }) => [`${repo}:${folderOf(path)}`, `package:${name}`]));
  const find = (repo: string, folder: string): string | undefined =>
    byFolder.get(`${repo}:${folder}`) ?? (folder === '' ? undefined : find(repo, folderOf(folder)));
  return ({ repo, path }) => find(repo, path.slice(0, Math.max(0, path.lastIndexOf('/'))));
}
