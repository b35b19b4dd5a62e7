import type { Comparison } from '../../changes/compare';
import type { IndexedText } from '../../changes/indexed-text';
import { orphanedEdges } from '../../changes/orphans';
import type { CodeGraph } from '../../graph/questions/code-graph';
import { type Affected, findImpact } from '../../graph/questions/impact';
import { isTestPath, semanticsOf } from '../../languages/file-kinds';
import { leavesEntry } from '../../model/edge-kinds';
import type { Edge } from '../../model/graph';
import { type FileKey, keyOf, type NodeId, splitFileKey, symbolId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ProjectIndex } from '../../model/project-index';
import { compareText } from '../../text/order';
import { count } from '../../text/plural';
import { commandsFor } from './commands';
import { dispatchedByName } from './dotted-names';
import { byConvention, changesForAll, isRunnable, namedAfter } from './conventions';
import { openingAdmin } from './django-admin';
import { loadingWhole, runningAsProgram, runningTopLevel } from './loaders';
import { RANK, type TestPick } from './picks';
import { spellingModels, spellingPaths } from './spelled-targets';

export interface SelectedTest {
  repo: string;
  path: string;
  /** The surest first. */
  reasons: string[];
}

export interface TestSelection {
  items: SelectedTest[];
  commands: string[];
  /** Set where every test must run, to the reason. */
  runAll?: string;
  /** The nodes through which tests were looked for. */
  reached: NodeId[];
}

/** The test files that can notice a change of `nodes` or, with `comparison`, of anything that it lists. */
export function selectTests(
  text: IndexedText,
  graph: CodeGraph,
  nodes: readonly NodeId[],
  comparison?: Comparison,
): TestSelection {
  const { index } = text;
  const tests = index.files().filter((file) => isRunnable(index, file));
  const changed = comparison?.files.map(keyOf) ?? [];
  const subjects = [...new Set(nodes.flatMap((id) => graph.node(id) ?? []).map(keyOf))];
  const loaded = comparison ? loadedWhole(comparison) : [];
  const orphaned = comparison ? orphanedEdges(comparison) : [];
  const starts = [...nodes, ...loaded, ...loaded.flatMap((key) => namingSymbols(index, key))];
  const { items } =
    tests.length > 0
      ? findImpact(graph, starts, {
          orphaned,
          extraUsers: (id) => [...usersOfOwner(graph, id), ...redirectsTo(graph, id)],
        })
      : { items: [] };
  const affected = [...nodes, ...items.map(({ id }) => id)];
  const reached = new Set(affected);
  const everything = comparison ? changesForAll(text, comparison) : [];
  const picks: TestPick[] = [
    ...[...changed, ...subjects].map((key) => ({
      key,
      rank: RANK.itself,
      reason: comparison ? 'It changed.' : 'It holds the target.',
    })),
    ...items.map((it) => ({ key: keyOf(it), rank: RANK[it.certainty] + it.depth, reason: reasonFor(it) })),
    ...changed.flatMap((key) => byConvention(text, tests, key)),
    ...[...new Set([...subjects, ...changed])].flatMap((key) => [
      ...namedAfter(tests, key),
      ...openingAdmin(text, tests, key),
    ]),
    ...subjects.flatMap((key) => loadingWhole(index, key)),
    ...runningTopLevel(index, affected),
    ...runningAsProgram(text, tests, affected),
    ...dispatchedByName(text, graph, tests, affected),
    ...spellingPaths(text, tests, reached),
    ...spellingModels(text, tests, reached),
    ...(comparison ? importersOfRemoved(comparison) : []),
    ...everything.flatMap(({ covers, reason }) =>
      tests.filter(covers).map(({ key }) => ({ key, rank: RANK.all, reason })),
    ),
  ];
  const runnable = new Set(tests.map(({ key }) => key));
  const byFile = new Map<FileKey, string[]>();
  for (const { key, reason } of picks.sort((a, b) => a.rank - b.rank || compareText(a.key, b.key)))
    if (runnable.has(key)) addToList(byFile, key, reason);
  const selected = Array.from(byFile, ([key, reasons]) => ({
    ...splitFileKey(key),
    reasons: [...new Set(reasons)].slice(0, MAX_REASONS),
  }));
  const runAll = everything.find(({ covers }) => tests.some(covers))?.reason;
  return { items: selected, commands: commandsFor(text, selected), runAll, reached: items.map(({ id }) => id) };
}

const MAX_REASONS = 3;

function reasonFor({ via, through, certainty, depth }: Affected): string {
  const verb = via === 'requests' ? 'requests' : via === 'imports' ? 'imports' : 'uses';
  return `It ${certainty === 'inferred' ? 'may reach the change: it ' : ''}${verb} ${through}${depth > 1 ? `, ${count(depth - 1, 'step')} from the change` : ''}.`;
}

/** Data, and modules whose top-level code changed: whatever imports one runs it. */
function loadedWhole({ after, files, symbols }: Comparison): FileKey[] {
  const withNewTopLevel = new Set(symbols.flatMap((it) => (it.after?.kind === 'module' ? keyOf(it.after) : [])));
  return files.map(keyOf).filter((key) => withNewTopLevel.has(key) || (after.file(key) && !semanticsOf(key)));
}

/** Data has no symbols to link to, so all code of the files that import it may use it. */
function namingSymbols(index: ProjectIndex, key: FileKey): NodeId[] {
  return semanticsOf(key) ? [] : index.filesUsing(key).flatMap((user) => index.symbolsIn(user).map(({ id }) => id));
}

/** A member that no code calls is a framework's to call, or is read as a value: whatever uses its holder may reach it. */
function usersOfOwner(graph: CodeGraph, id: NodeId): Edge[] {
  const symbol = graph.index.symbol(id);
  const users = symbol?.parent === undefined || symbol.kind === 'property' ? [] : graph.incoming(id);
  const entries = users.filter(leavesEntry);
  if (symbol?.parent === undefined || users.some((it) => it.from !== id && !entries.includes(it))) return [];
  const owner = symbolId(keyOf(symbol), symbol.parent);
  const { kind, path = '' } = graph.index.symbol(owner) ?? {};
  // Playwright's fixtures are members of the `test` that they extend.
  const holds = kind === 'class' || (kind === 'constant' && isTestPath(path));
  const edges = holds ? [...graph.incoming(owner), ...edgeToOuterClass(graph, owner)] : [];
  // Apart from its own routes, a view's method is only run by a test that makes the view itself.
  const mayRun = (edge: Edge): boolean => entries.length === 0 || isTestPath(edge.path);
  return edges.filter(mayRun).map((edge) => ({ ...edge, certainty: 'inferred' }));
}

/** A test's client may follow a handler's redirect. */
function redirectsTo(graph: CodeGraph, id: NodeId): Edge[] {
  const links = graph.node(id)?.kind === 'route' ? graph.incoming(id).filter(({ kind }) => kind === 'navigates') : [];
  return links
    .filter(({ from }) => graph.entering(from).some((edge) => graph.node(edge.from)?.kind === 'route'))
    .map((edge) => ({ ...edge, kind: 'requests', certainty: 'inferred' }));
}

/** A class's `Meta` configures that class. */
function edgeToOuterClass(graph: CodeGraph, id: NodeId): Edge[] {
  const symbol = graph.index.symbol(id);
  return symbol?.parent === undefined ? [] : graph.incoming(symbolId(keyOf(symbol), symbol.parent));
}

function importersOfRemoved({ before, files }: Comparison): TestPick[] {
  return files.flatMap((file) =>
    file.change === 'removed'
      ? before.filesUsing(keyOf(file)).map((key) => ({ key, rank: RANK.static, reason: `It imported ${file.path}.` }))
      : [],
  );
}
