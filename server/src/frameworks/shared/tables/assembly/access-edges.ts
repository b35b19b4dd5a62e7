import type { Edge } from '../../../../model/graph';
import { addToList } from '../../../../model/list-map';
import type { Table } from '../../../../model/surface';
import {
  ANY_RELATION,
  EAGER_RELATION,
  PARENT_RELATION,
  type Ref,
  type Relation,
  type Use,
  type UseFinding,
} from '../findings';
import type { Catalog } from './catalog';

/** Gives the tables that a use leads to from its own, along the relations that it names. */
export function relationWalker(catalog: Catalog, relations: Relation[]): (start: Table, use: UseFinding) => Table[] {
  const related = new Map<string, Relation[]>();
  for (const relation of relations) {
    const names = [relation.name, relation.lookupName, ANY_RELATION, relation.isEager && EAGER_RELATION];
    for (const { id } of catalog.find(relation.from, relation.repo))
      for (const name of names.filter(Boolean)) addToList(related, `${id} ${name}`, relation);
  }
  return (start, { via = [], access }) =>
    via.reduce(
      (tables, name, hop) =>
        tables.flatMap(({ id }) =>
          (related.get(`${id} ${name}`) ?? []).flatMap((relation) => {
            const refs = hop === via.length - 1 ? touchedAlong(relation, access) : [relation.to];
            return refs.flatMap((ref) => (ref === undefined ? [] : catalog.find(ref, relation.repo)));
          }),
        ),
      [start],
    );
}

function touchedAlong({ from, to, join, saves }: Relation, access: Use['access']): (Ref | undefined)[] {
  if (access === 'links') return [join ?? to];
  if (access === 'joins') return [join];
  if (access === 'saves') return [join, saves && to];
  return access === 'reads' && join !== from ? [to, join] : [to];
}

export function accessEdges(catalog: Catalog, relations: Relation[], uses: UseFinding[]): Edge[] {
  const reached = relationWalker(catalog, relations);
  const edges = new Map<string, Edge>();
  for (const use of uses) {
    const { from, repo, path, line, ref } = use;
    const modelled = catalog.find(ref, repo, path);
    const named = modelled.length === 0 && use.byDefault ? catalog.find(use.byDefault, repo, path) : modelled;
    const own = named.flatMap((start) => reached(start, use));
    const tables = new Set(own);
    for (const table of tables) {
      for (const parent of reached(table, { ...use, via: [PARENT_RELATION] })) tables.add(parent);
      // A class's id names its repository; a plain name that only another repository has is a guess.
      const isGuess = modelled.length !== 1 || (table.repo !== repo && !ref.includes('#'));
      const certainty = isGuess || !own.includes(table) ? 'inferred' : (use.certainty ?? 'static');
      const kind = use.access === 'reads' ? 'reads' : 'writes';
      const key = `${kind} ${from} ${table.id} ${line}`;
      const earlier = edges.get(key);
      const columns = [...new Set([...(earlier?.columns ?? []), ...catalog.columnsNamed(table, use.fields ?? [])])];
      const reach = {
        columns: columns.length > 0 ? columns : undefined,
        isPartial: earlier && !earlier.isPartial ? undefined : use.isPartial,
      };
      const surest = earlier?.certainty === 'static' ? 'static' : certainty;
      edges.set(key, { kind, from, to: table.id, repo, path, line, certainty: surest, ...reach });
    }
  }
  for (const edge of cascadeEdges(catalog, relations, uses)) {
    const key = `writes ${edge.from} ${edge.to} ${edge.line}`;
    if (!edges.has(key)) edges.set(key, edge);
  }
  return [...edges.values()];
}

/** A deletion also writes the tables whose rows go with it. Whether any do is up to the data, so these are inferred. */
function cascadeEdges(catalog: Catalog, relations: Relation[], uses: UseFinding[]): Edge[] {
  const dependents = new Map<string, Table[]>();
  for (const table of catalog.tables) {
    for (const { cascades, references } of table.columns)
      if (cascades && references) addToList(dependents, `${table.repo} ${references.table}`, table);
  }
  const tie = (owner: Ref, dependent: Ref, repo: string): void => {
    for (const { repo: home, name } of catalog.find(owner, repo))
      for (const table of catalog.find(dependent, repo)) addToList(dependents, `${home} ${name}`, table);
  };
  for (const { from, to, join, cascades, repo } of relations) {
    if (cascades) tie(from, to, repo);
    if (join && join !== from) for (const side of [from, to]) tie(side, join, repo);
  }
  return uses.flatMap(({ deletes, ref, from, repo, path, line }) => {
    const reached = new Set(deletes ? catalog.find(ref, repo, path) : []);
    for (const table of reached) for (const it of dependents.get(`${table.repo} ${table.name}`) ?? []) reached.add(it);
    return Array.from(reached, ({ id }): Edge => ({
      kind: 'writes',
      from,
      to: id,
      repo,
      path,
      line,
      certainty: 'inferred',
    }));
  });
}
