import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { Database } from '../../frameworks/shared/tables/assemble';
import type { Ref, RelationFinding, UseFinding } from '../../frameworks/shared/tables/findings';
import { type FileKey, keyOf, lineKeyOf } from '../../model/ids';
import type { Table } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import { databaseOf } from '../database';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';
import { managersInTemplates, readsInTemplates } from './template-names';

/** Queries and templates that still go along a relation which its model no longer has under that name. */
export function lostRelations(change: Change): LostUse[] {
  const { before, after, written } = change;
  const namesIn = (state: Inspector, key: FileKey): string[] =>
    state.findingsIn<RelationFinding>(key, 'model-relation').map(({ name }) => name);
  const losesAny = (key: FileKey): boolean => {
    const kept = new Set(namesIn(after, key));
    return key.endsWith('.prisma') || namesIn(before, change.fileBefore(key)).some((it) => !kept.has(it));
  };
  if (!written.some(losesAny)) return [];
  const [old, now] = [databaseOf(before), databaseOf(after)];
  const inQueries = findingsOf<UseFinding>(now.input, 'table-use').flatMap((use): LostUse[] => {
    const [name] = use.via ?? [];
    const [table] = name === undefined ? [] : now.catalog.find(use.ref, use.repo, use.path);
    if (name === undefined || !table || !hasRelation(old, use, name) || hasRelation(now, use, name)) return [];
    if (isMemberOf(after, table, name) || now.catalog.columnsNamed(table, [name]).some((it) => !/_?id$/i.test(it)))
      return [];
    return [
      {
        subject: `${table.name}.${name}`,
        problem: `${table.name} no longer has the relation ${name}, which a query still names.`,
        remedy: 'Change the query, or keep the old name.',
        at: use,
        doubt: use.certainty === 'inferred' ? 'the query was only inferred to use that table' : undefined,
      },
    ];
  });
  const reported = new Set(inQueries.map(({ at }) => lineKeyOf(at)));
  const onRows = stillOnRows(change, old, now).filter(({ at }) => !reported.has(lineKeyOf(at)));
  return [...inQueries, ...onRows, ...inTemplates(after, old, now), ...lostCounterparts(after, old, now)];
}

/** A backref is no member of its class, so only the old map knows the lines that read or set it on a row. */
function stillOnRows(change: Change, old: Database, now: Database): LostUse[] {
  const { before, after } = change;
  return findingsOf<UseFinding>(old.input, 'table-use').flatMap((use) => {
    const [table] = now.catalog.find(use.ref, use.repo, use.path);
    const isLost = (name: string): boolean =>
      hasRelation(old, use, name) && !hasRelation(now, use, name) && !!table && !isMemberOf(after, table, name);
    const [was] = old.catalog.find(use.ref, use.repo, use.path);
    const name = [use.via?.[0] ?? [], use.fields ?? []].flat().find(isLost);
    // The loss of a member is found as that of any other.
    if (!name || !table || !was || isMemberOf(before, was, name)) return [];
    const spelling = new RegExp(String.raw`\.${escapePattern(name)}\b|[(,\s]${escapePattern(name)}=`);
    const written = before.lineAt(use)?.trim();
    const kept = after
      .linesMatching(change.fileNow(keyOf(use)), spelling)
      .filter(({ text }) => text.trim() === written);
    return kept.map((at) => ({
      subject: `${table.name}.${name}`,
      problem: `${table.name} no longer has the relation ${name}, which is still used on its rows.`,
      remedy: 'Change that code, or keep the old name.',
      at,
      doubt: 'the row was only inferred to be of that model',
    }));
  });
}

/** A template shows nothing for `order.lines.all` once the relation is gone, and no error either. */
function inTemplates(state: Inspector, old: Database, now: Database): LostUse[] {
  return old.relations.flatMap(({ from: ref, name, repo }) => {
    const [[was], [table]] = [old.catalog.find(ref, repo), now.catalog.find(ref, repo)];
    const isColumn = was && old.catalog.columnsNamed(was, [name]).length > 0;
    if (!table || isColumn || hasRelation(now, { ref, repo }, name) || isMemberOf(state, table, name)) return [];
    const models = table.sources.flatMap(({ symbol }) => symbol ?? []);
    const onNamedRows = models.flatMap((model) => readsInTemplates(state, model, name));
    const asManager = now.relations.some((it) => it.name === name) ? [] : managersInTemplates(state, name);
    return [...onNamedRows, ...asManager].map((at) => ({
      subject: `${table.name}.${name}`,
      problem: `${table.name} no longer has the relation ${name}, which a template still reads.`,
      remedy: 'Change the template, or keep the old name.',
      at,
      doubt: 'it may be read from another object',
    }));
  });
}

function isMemberOf({ index }: Inspector, { sources }: Table, name: string): boolean {
  return sources.some(({ symbol }) => symbol && index.symbol(`${symbol}.${name}`));
}

/** SQLAlchemy's `back_populates` names the relation on the other model. */
function lostCounterparts(state: Inspector, old: Database, now: Database): LostUse[] {
  const lost = old.relations.filter(({ name }) => !now.relations.some((it) => it.name === name));
  return [...new Set(lost.map(({ name }) => name))].flatMap((subject) => {
    const isStillMember = state.index
      .symbolsNamed(subject)
      .some(({ kind, path }) => kind === 'property' && /model/.test(path));
    const naming = new RegExp(`back_populates\\s*=\\s*['"]${escapePattern(subject)}['"]`);
    return state.sourceLinesWith(subject, naming).map((at) => ({
      subject,
      problem: `The relation ${subject} is gone, but its counterpart still names it.`,
      remedy: 'Change back_populates too.',
      at,
      doubt: isStillMember ? 'a model still has a member of that name' : undefined,
    }));
  });
}

/** Models that are gone, and that another still refers to by a quoted name. */
export function lostModelNames(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  const changesTable = comparison.nodes.some(({ kind }) => kind === 'table');
  const losesClass = comparison.symbols.some((it) => it.before?.kind === 'class' && it.change !== 'changed');
  if (!changesTable && !losesClass) return [];
  const namesOf = (state: Inspector): string[] =>
    databaseOf(state).models.flatMap(({ refs }) => refs.map((ref) => ref.replace(/^.*[:#]/, '')));
  const kept = namesOf(after);
  const lost = namesOf(before).filter((name) => /^[A-Z]\w*$/.test(name) && !kept.includes(name));
  return [...new Set(lost)].flatMap((subject) => {
    const naming = new RegExp(
      String.raw`(relationship\(|(ForeignKey|OneToOneField|ManyToManyField)\(|\bref:)\s*['"](\w+\.)?${subject}['"]`,
    );
    const isStillDeclared = after.index.symbolsNamed(subject).some(({ kind }) => kind === 'class');
    return after.sourceLinesWith(subject, naming).map((at) => ({
      subject,
      problem: `The model ${subject} is gone, but another still refers to it by name.`,
      remedy: 'Change the name there too.',
      at,
      doubt: isStillDeclared ? 'a class of that name is still there' : undefined,
    }));
  });
}

function hasRelation(
  { catalog, relations }: Database,
  { ref, repo, path }: { ref: Ref; repo: string; path?: string },
  name: string,
): boolean {
  const tables = catalog.find(ref, repo, path);
  return relations.some(
    (it) =>
      (it.name === name || it.lookupName === name) &&
      catalog.find(it.from, it.repo).some((table) => tables.includes(table)),
  );
}
