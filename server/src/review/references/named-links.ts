import type { Edge } from '../../model/graph';
import { keyOf } from '../../model/ids';
import type { Route } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';
import { parametersOf } from './path-parameters';

/** What a link by name gives for its path's parameters. */
interface Given {
  positional: number;
  named: string[];
}

const TEXT = /"[^"]*"|'[^']*'/g;

/** Links by a route's name that the change writes, and that do not fill that route's path. */
export function misfilledLinks(change: Change): LostUse[] {
  const { before, after } = change;
  const { nodes, edges } = after.index.surface();
  const routes = nodes.route.filter(({ framework }) => /^(django|flask)$/.test(framework));
  const byId = new Map(routes.map((route) => [route.id, route]));
  const written = new Set(change.written);
  return edges.flatMap((link) => {
    const route = link.certainty === 'static' && written.has(keyOf(link)) ? byId.get(link.to) : undefined;
    const alias = route?.aliases?.at(-1);
    if (!route || alias === undefined || after.isTest(link) || hasOptionalGroup(after, route)) return [];
    const line = after.lineAt(link) ?? '';
    const isOld = before.read(change.fileBefore(keyOf(link)))?.includes(line.trim());
    const hasNamesake = routes.some((it) => it.aliases?.at(-1) === alias && it.pattern !== route.pattern);
    const given = isOld || hasNamesake ? undefined : givenOn(line, alias);
    return given ? faultsOf(route, given, link) : [];
  });
}

/** A regular expression's `(?P<part>…)?` stands in the pattern like any parameter. */
function hasOptionalGroup(state: Inspector, route: Route): boolean {
  return [route.line, route.line + 1].some((line) => state.lineAt({ ...route, line })?.includes(')?'));
}

function faultsOf(route: Route, { positional, named }: Given, at: Edge): LostUse[] {
  const required = parametersOf(route).filter((name) => !route.pattern.includes(`{${name}?`));
  const missing = positional > 0 ? required.slice(positional) : required.filter((name) => !named.includes(name));
  if (missing.length === 0) return [];
  const subject = missing.join(', ');
  const problem = `${route.name} takes ${subject}, which a new link to it does not give.`;
  return [{ subject, problem, remedy: 'Give it there.', at, doubt: 'a default may fill it in' }];
}

/** Undefined unless the line holds the whole link, with nothing spread into it. */
function givenOn(line: string, alias: string): Given | undefined {
  const name = String.raw`['"](?:[\w:.-]*[:.])?${escapePattern(alias.replace(/.*[:.]/, ''))}['"]`;
  const inTag = new RegExp(String.raw`\{%\s*url\s+${name}(.*?)(?:\sas\s+\w+)?\s*%\}`).exec(line)?.[1];
  if (inTag !== undefined) {
    const words = inTag.replace(TEXT, 'text').split(/\s+/).filter(Boolean);
    const named = words.flatMap((word) => /^(\w+)=/.exec(word)?.[1] ?? []);
    return { positional: words.length - named.length, named };
  }
  const inCall = new RegExp(String.raw`\b(?:url_for|reverse\w*)\(${name}((?:[^()]|\([^()]*\))*)\)`).exec(line)?.[1];
  if (inCall === undefined || /\*|\bargs=|kwargs=[^{]|^,\s*\w+\s*(,|$)/.test(inCall)) return undefined;
  return { positional: 0, named: Array.from(inCall.matchAll(/(\w+)(?:=|['"]\s*:)/g), ([, it = '']) => it) };
}
