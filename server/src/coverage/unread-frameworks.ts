import type { IndexedText } from '../changes/indexed-text';
import { type Hidden, hiddenBy, listedName } from '../frameworks/unread/packages';
import { isTestPath, semanticsOf } from '../languages/file-kinds';
import { type FileKey, keyOf, type Location, type NodeId } from '../model/ids';
import { NODE_KINDS } from '../model/node-kinds';
import type { PackageInfo } from '../model/project';
import type { ProjectIndex } from '../model/project-index';
import type { Gap } from '../model/surface';
import { type BlindSpot, blindSpot } from './blind-spot';
import { controllersWithoutRoutes } from './controllers';
import { ROUTE_RULE, ruleAdvice } from './gap-spots';

const REMEDY: Partial<Record<Hidden, string>> = {
  route: ROUTE_RULE,
  job: 'handles: { kind: job, name: $1, handler: $2 }',
  event: 'handles: { kind: event, name: $1, handler: $2 }',
  table: 'writes: $1',
  request: 'request: { path: $1 }',
};
const SENDING_CALL =
  /\b(\w*(publish|send|enqueue|emit|dispatch|submit|trigger|produce|schedule|defer|signal|workflow|job)\w*|(?<!(session|db)\.)add|kiq|delay|push|put|start)\(/i;
const BROWSER_STORE = /^(dexie|pouchdb|@instantdb\/react|ra-supabase(-core)?|@refinedev\/supabase)$/;

interface UsedPackage extends Location {
  name: string;
  ecosystem: PackageInfo['ecosystem'];
}

/** The packages in use that hide any of these. One that the project's rules describe counts as read. */
export function unreadFrameworks({ project, index }: IndexedText, wanted?: readonly Hidden[]): BlindSpot[] {
  const taught = new Set(project.config.rules.map(({ call }) => call.split('#')[0]));
  const spots = new Map<string, BlindSpot>();
  const withUnreadRouter = new Set<string>();
  for (const { name, ecosystem, ...at } of packagesInUse(index)) {
    const hidden = hiddenBy(name, ecosystem).find((it) => wanted?.includes(it) ?? true);
    const key = `${at.repo} ${listedName(name)}`;
    if (!hidden || taught.has(name) || spots.has(key)) continue;
    if (hidden === 'route') withUnreadRouter.add(at.repo);
    spots.set(key, blindSpot('framework', name, at, messageFor(name, hidden)));
  }
  const suspected = !wanted || wanted.includes('route') ? controllersWithoutRoutes(index) : [];
  return [...spots.values(), ...suspected.filter(({ repo }) => !withUnreadRouter.has(repo))];
}

/** Of packages that carry jobs or events, those that this code may send through: it has a call of such a name, near an import of one. */
export function unreadSenders(text: IndexedText, code: readonly NodeId[]): BlindSpot[] {
  const spots = unreadFrameworks(text, ['job', 'event']);
  const symbols = spots.length > 0 ? code.flatMap((id) => text.index.symbol(id) ?? []) : [];
  const sending = symbols.filter((it) => text.linesOf(it).some((line) => SENDING_CALL.test(line)));
  return sending.length > 0 ? importedNear(text.index, spots, [...new Set(sending.map(keyOf))]) : [];
}

/** A server's database may come to any code on a context. One in the browser is only reached by an import. */
export function unreadStores(text: IndexedText, files: readonly FileKey[]): BlindSpot[] {
  const spots = unreadFrameworks(text, ['table']);
  const inBrowser = spots.filter(({ name }) => BROWSER_STORE.test(name));
  const imported = inBrowser.filter(({ name }) => importsOf(text.index, name).length > 0);
  return [...spots.filter(({ name }) => !BROWSER_STORE.test(name)), ...importedNear(text.index, imported, files)];
}

function importedNear(index: ProjectIndex, spots: BlindSpot[], files: readonly FileKey[]): BlindSpot[] {
  const imported = (key: FileKey): string[] =>
    index.edgesIn(key).flatMap(({ kind, to }) => (kind === 'imports' ? to : []));
  const near = new Set(spots.length > 0 ? [...files, ...files.flatMap(imported)] : []);
  return spots.filter(({ name }) => {
    const importers = importsOf(index, name);
    return importers.length === 0 || importers.some((gap) => near.has(keyOf(gap)));
  });
}

function importsOf(index: ProjectIndex, name: string): Gap[] {
  return index.surface().gaps.filter((gap) => gap.kind === 'import' && gap.name === name);
}

/** Those that a manifest declares, and then the unread ones that the code imports. */
function packagesInUse(index: ProjectIndex): UsedPackage[] {
  const manifests = index.packages().filter(({ path }) => !isTestPath(path));
  const declared = manifests.flatMap(({ repo, path, ecosystem, dependencies }) =>
    dependencies.map(({ name, line }) => ({ name, ecosystem, repo, path, line })),
  );
  const imported = index.surface().gaps.flatMap(({ kind, name, repo, path, line }) => {
    const ecosystem = kind === 'import' ? semanticsOf(path)?.ecosystem : undefined;
    return ecosystem ? [{ name, ecosystem, repo, path, line }] : [];
  });
  return [...declared, ...imported];
}

function messageFor(name: string, hidden: Hidden): string {
  const missing = hidden === 'request' ? 'requests' : NODE_KINDS[hidden].title.toLowerCase();
  const rule = REMEDY[hidden];
  const remedy = rule ? ruleAdvice(`${name}#NAME`, rule) : 'Search the text for them.';
  return `${name} is not read, so its ${missing} are missing. ${remedy}`;
}
