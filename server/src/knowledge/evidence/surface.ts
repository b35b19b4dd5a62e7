import { routeShape } from '../../graph/route-matching';
import { FINGERPRINT_VERSION } from '../../languages/fingerprint';
import type { ColumnMark, EvidenceCheck, RouteEvidence, TableEvidence } from '../../model/evidence';
import type { SymbolNode } from '../../model/graph';
import { fileKey } from '../../model/ids';
import type { ProjectIndex } from '../../model/project-index';
import type { Column, Entry, Route, Table } from '../../model/surface';
import { hashOf } from '../../text/hash';
import type { Checkout } from '../checkout';
import { syntaxOf, textOf } from './source';
import { sqlDefinition } from './sql-definition';
import { calleeHint } from './symbols';
import { changed, fresh, missing, placeOfTarget } from './verdict';

export const versioned = (value: unknown): string => `${FINGERPRINT_VERSION}.${hashOf(JSON.stringify(value))}`;

export function handlerOf(index: ProjectIndex, { handler }: Entry): SymbolNode | undefined {
  return handler === undefined ? undefined : index.symbol(handler);
}

/** A route is its method, path, middleware and handler, wherever these stand. */
export function routeFingerprint(index: ProjectIndex, route: Route): string {
  return versioned([route.method, route.pattern, route.middleware, handlerOf(index, route)?.shape]);
}

export function checkRoute(index: ProjectIndex, evidence: RouteEvidence): EvidenceCheck {
  const routes = index
    .surface()
    .nodes.route.filter(
      (it) =>
        it.repo === evidence.repo &&
        it.method === evidence.method &&
        routeShape(it.pattern) === routeShape(evidence.pattern),
    );
  const same = routes.find((it) => routeFingerprint(index, it) === evidence.fingerprint);
  const route = same ?? routes[0];
  if (!route) return missing(index, evidence);
  const place = placeOfTarget(index, { kind: 'entry', entry: route });
  const lost = evidence.guards?.filter((guard) => !route.guards.includes(guard)) ?? [];
  // As many as before may be the same ones, renamed.
  if (route.guards.length < (evidence.guards?.length ?? 0))
    return changed(evidence, place, `${place.target} lost its guard ${lost.join(', ')}`);
  if (same) return fresh(evidence, place, calleeHint(index, evidence.callees));
  const [before, now] = [evidence.middleware, route.middleware].map((names) => names.join(', ') || 'none');
  if (before !== now)
    return changed(evidence, place, `The middleware of ${place.target} changed from ${before} to ${now}`);
  const isRenamed = route.pattern !== evidence.pattern;
  return changed(
    evidence,
    place,
    isRenamed ? `${evidence.target} became ${place.target}` : `The handler of ${place.target} changed`,
  );
}

export function findTable(index: ProjectIndex, { repo, table }: TableEvidence): Table | undefined {
  const named = index.surface().nodes.table.filter(({ name }) => name === table);
  return named.find((it) => it.repo === repo) ?? named.find(({ sources }) => sources.some((it) => it.repo === repo));
}

/** Defaults, lengths and the like are no traits of a column; its declaration holds them. */
async function declarationOf(checkout: Checkout, table: Table, column: Column): Promise<Omit<ColumnMark, 'traits'>> {
  const file = checkout.index.file(fileKey(column.repo, column.path));
  const sharesLine = (it: Table | Column): boolean =>
    it !== column && it.path === column.path && it.line === column.line;
  if (!file) return {};
  const { language } = file;
  const definition = language === 'sql' ? sqlDefinition(textOf(checkout, file), table, column) : undefined;
  if (definition) return { syntax: versioned(definition), language };
  if ([table, ...table.columns].some(sharesLine)) return {};
  const member = checkout.index
    .symbolsIn(file.key)
    .find((it) => it.kind === 'property' && it.line <= column.line && column.line <= it.endLine);
  if (member) return { syntax: member.fingerprint, language };
  const { stream, nodes } = await syntaxOf(checkout, file);
  const node = nodes.find(({ line }) => line === column.line);
  return node ? { syntax: stream.digest([node]), language } : {};
}

export async function markTable(
  checkout: Checkout,
  table: Table,
  only?: Column,
): Promise<Pick<TableEvidence, 'fingerprint' | 'columns'>> {
  const marks: [string, ColumnMark][] = [];
  for (const column of only ? [only] : table.columns) {
    const { name, type, primary = false, nullable, unique = false, references } = column;
    const traits = hashOf(
      JSON.stringify([type?.toLowerCase(), primary, nullable, unique, references?.table, references?.column]),
    );
    marks.push([name, { traits, ...(await declarationOf(checkout, table, column)) }]);
  }
  // A Prisma model holds nothing but its table, indexes included. A class also holds behaviour.
  const models = (only ? [] : table.sources.filter(({ path }) => path.endsWith('.prisma'))).map(
    ({ repo, path, line }) => checkout.index.symbolsIn(fileKey(repo, path)).findLast((it) => it.line === line)?.shape,
  );
  return { fingerprint: versioned(models), columns: Object.fromEntries(marks) };
}

function differs(before: ColumnMark, now: ColumnMark): boolean {
  return before.traits !== now.traits || (before.language === now.language && before.syntax !== now.syntax);
}

export async function checkTable(checkout: Checkout, evidence: TableEvidence): Promise<EvidenceCheck> {
  const { index } = checkout;
  const table = findTable(index, evidence);
  const column =
    evidence.kind === 'column' ? table?.columns.find(({ name }) => Object.hasOwn(evidence.columns, name)) : undefined;
  if (!table || (evidence.kind === 'column' && !column)) return missing(index, evidence);
  const place = placeOfTarget(index, column ? { kind: 'column', table, column } : { kind: 'table', table });
  const marks = await markTable(checkout, table, column);
  const [before, now] = [new Map(Object.entries(evidence.columns)), new Map(Object.entries(marks.columns))];
  const differences = [...new Set([...before.keys(), ...now.keys()])].flatMap((name) => {
    const [old, current] = [before.get(name), now.get(name)];
    if (!old || !current) return `${name} was ${old ? 'dropped' : 'added'}`;
    return differs(old, current) ? `${name} changed` : [];
  });
  if (differences.length > 0)
    return changed(evidence, place, `In table ${table.name}, column ${differences.join(', ')}`);
  return marks.fingerprint === evidence.fingerprint
    ? fresh(evidence, place)
    : changed(evidence, place, `The model of table ${table.name} changed`);
}
