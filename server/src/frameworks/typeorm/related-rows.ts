import type { Expr } from '../../model/code-facts';
import { type Call, definitionOf, is, itemsOf, plainText, textsOf, type Value } from '../api';
import { EAGER_RELATION, type Ref, type Use } from '../shared/tables/findings';
import { objectOf } from '../shared/tables/reading/chains';
import { classId } from '../shared/tables/reading/classes';
import { entriesOf, option } from '../shared/tables/reading/values';
import { entitiesIn } from './entities';

const MAX_NESTING = 4;

type Reach = Pick<Use, 'via' | 'fields'>;

/** The relations that a `find` loads or filters by. */
export function loadedWith({ name = '', args }: Call): Reach[] {
  const conditions = /By(OrFail)?$/.test(name) ? args : args.map((it) => option(it, 'where'));
  const loaded = args.flatMap((it) => loadedPaths(option(it, 'relations')));
  return [
    ...[...loaded, ...(name.startsWith('find') ? [[EAGER_RELATION]] : [])].map((via) => ({ via })),
    ...conditions.flatMap((it) => filteredBy(it, [])),
  ];
}

/** `relations: ['a.b']` or `relations: { a: { b: true } }`. */
function loadedPaths(relations: Value | undefined, depth = 0): string[][] {
  const listed = itemsOf(relations)
    .flatMap((it) => plainText(it) ?? [])
    .map((path) => path.split('.'));
  const nested = depth > MAX_NESTING ? [] : entriesOf(relations).filter(([, inner]) => inner !== false);
  return [...listed, ...nested.flatMap(([name, inner]) => below(name, loadedPaths(inner, depth + 1)))];
}

/** `where: { a: { b: 1 } }`, or a list of such. */
function filteredBy(where: Value | undefined, above: string[]): Reach[] {
  const conditions = above.length > MAX_NESTING ? [] : [where, ...itemsOf(where)].flatMap(entriesOf);
  return conditions.flatMap(([name, inner]) => {
    const via = [...above, name];
    return is(inner, 'object') ? [{ via, fields: inner.keys() }, ...filteredBy(inner, via)] : [];
  });
}

function below(name: string, paths: string[][]): string[][] {
  return [[name], ...paths.map((path) => [name, ...path])];
}

export function joined(ref: Ref, join: Call): Use[] {
  const entities = entitiesIn(join, join.at(0)).map((other): Use => ({ ref: classId(other), access: 'reads' }));
  const via = joinedPath(join);
  return via.length > 0 ? [{ ref, access: 'reads', via }] : entities;
}

function joinedPath(join: Call): string[] {
  const [alias = '', property] = plainText(join.at(0))?.split('.') ?? [];
  return property === undefined ? [] : [...(pathOfAlias(join, alias) ?? []), property];
}

/** The relations that lead to what an earlier join of the same function gave this alias. */
function pathOfAlias({ file, frame, facts, evaluator, index }: Call, alias: string): string[] | undefined {
  const givesAlias = (at: number): boolean => {
    const { callee, args = [] } = file.code.calls[at] ?? {};
    return at < index && args[1] === alias && /Join/.test(file.lastNameOf(callee) ?? '');
  };
  const earlier = file.scope(facts.scope).calls.findLast(givesAlias);
  const path = earlier === undefined ? [] : joinedPath(evaluator.callAt(frame, earlier));
  return path.length > 0 ? path : undefined;
}

/** The `alias.property` in a piece of SQL that a builder is given. `ownAlias` is that of the builder's entity. */
export function namedInClause(clause: Call, ref: Ref, ownAlias: string | undefined): Use[] {
  const text = textsOf(clause.at(0))
    .join(' ')
    .replace(/'[^']*'/g, '');
  return Array.from(text.matchAll(/(?<![\w.])(\w+)\.([A-Za-z_]\w*)/g)).flatMap(([, alias = '', field = '']): Use[] => {
    const via = alias === ownAlias ? [] : pathOfAlias(clause, alias);
    return via ? [{ ref, access: 'reads', via, fields: [field] }] : [];
  });
}

/** `save(row)` writes the join table of each relation that the row is given, and the related rows if those cascade. */
export function savedWith(call: Call, ref: Ref): Use[] {
  if (call.name !== 'save') return [];
  const rows = call.count > 0 ? call.facts.args : [objectOf(call.facts.callee) ?? null];
  const given = rows.flatMap((row) => propertiesGivenTo(call, row));
  return given.flatMap(([name, value]): Use[] => {
    if (typeof value !== 'object' || value === null) return [];
    const holdsNewRows = itemsOf(value).some((it) => is(it, 'object') && !it.keys().includes('id'));
    return [{ ref, via: [name], access: holdsNewRows ? 'links' : 'saves', fields: [], certainty: 'inferred' }];
  });
}

/** Those of a literal, of what `create` or a constructor was given, and those that are assigned. */
function propertiesGivenTo({ evaluator, file, frame }: Call, row: Expr): [string, Value][] {
  const { expr, frame: home } = definitionOf(evaluator, row, frame);
  const maker = typeof expr === 'object' && expr?.kind === 'call' ? evaluator.callAt(home, expr.index) : undefined;
  const literal =
    maker?.name === 'create' || maker?.facts.form === 'new' ? maker.args.at(-1) : evaluator.evaluate(row, frame);
  const assigned = typeof row === 'number' ? (file.code.bindings[row]?.members ?? []) : [];
  return [
    ...entriesOf(literal),
    ...assigned.map(([name, value]): [string, Value] => [name, evaluator.evaluate(value, frame)]),
  ];
}

/** `post.tags.push(tag)`, which is written when the post is saved. */
export function pushedOnto(call: Call): Use[] {
  const list = objectOf(call.facts.callee);
  if (typeof list !== 'object' || list?.kind !== 'member') return [];
  const { file, facts, evaluator, frame } = call;
  const isSaved = file.code.calls.some(
    (it) => it.line >= facts.line && file.lastNameOf(it.callee) === 'save' && it.args.includes(list.object),
  );
  const owners = isSaved ? entitiesIn(call, evaluator.evaluate(list.object, frame)) : [];
  return owners.map((it) => ({
    ref: classId(it),
    via: [list.name],
    access: 'saves',
    fields: [],
    certainty: 'inferred',
  }));
}
