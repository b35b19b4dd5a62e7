import type { IndexedText } from '../../changes/indexed-text';
import { RouteMatcher } from '../../graph/route-matching';
import type { IndexedFile } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { type Route, UNKNOWN_PART } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { testsSpelling } from './conventions';
import { RANK, type TestPick } from './picks';

const HAS_CASES = /parametrize|\.each\b|subTest|\bfor\b|\.forEach\(/;
const SEGMENT = /(?<=\/)[\w-]+/g;
const QUOTED_PATH = /(?<=['"`])\/[^'"`\s?#]*/g;
const INTERPOLATION = /\$?\{[^}]*\}|%[sd]/g;

/** A table of cases hands its paths to the request as a variable, which makes no link. */
export function spellingPaths(
  text: IndexedText,
  tests: readonly IndexedFile[],
  reached: ReadonlySet<NodeId>,
): TestPick[] {
  const routes = text.index.surface().nodes.route;
  const lastWords = routes.flatMap(({ id, pattern }) => (reached.has(id) && pattern.match(SEGMENT)?.at(-1)) || []);
  const spelling = new Set([...new Set(lastWords)].flatMap((word) => text.filesWith(word)).map(({ key }) => key));
  const matcher = new RouteMatcher(routes);
  const routesAt = (path: string): Route[] =>
    matcher.match(undefined, path.replace(INTERPOLATION, UNKNOWN_PART))?.routes ?? [];
  return tests.flatMap(({ key }) => {
    const content = spelling.has(key) ? (text.read(key) ?? '') : '';
    const paths = new Set(HAS_CASES.test(content) ? content.match(QUOTED_PATH) : []);
    const route = [...paths].flatMap(routesAt).find(({ id }) => reached.has(id));
    return route ? { key, rank: RANK.beside, reason: `It spells the path ${route.pattern}.` } : [];
  });
}

/** Factories of Django's rows, such as `baker.make("shop.Order")`, take a model's label. */
export function spellingModels(
  text: IndexedText,
  tests: readonly IndexedFile[],
  reached: ReadonlySet<NodeId>,
): TestPick[] {
  const sources = text.index.surface().nodes.table.flatMap((table) => table.sources);
  const models = sources.flatMap(({ framework, symbol = '' }) =>
    framework === 'django' && (reached.has(symbol) || reached.has(`${symbol}.save`))
      ? (text.index.symbol(symbol)?.name ?? [])
      : [],
  );
  return models.flatMap((name) => {
    const label = new RegExp(String.raw`['"]\w+\.${escapePattern(name)}['"]`);
    return testsSpelling(text, tests, name, label).map((key) => ({
      key,
      rank: RANK.beside,
      reason: `It names the model ${name}.`,
    }));
  });
}
