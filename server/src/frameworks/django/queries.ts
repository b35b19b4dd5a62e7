import type { Expr } from '../../model/code-facts';
import {
  arrayOf,
  type Call,
  type ClassValue,
  declaredMember,
  definitionOf,
  instanceOf,
  is,
  objectOf as recordOf,
  optionsOf,
  plainText,
  stepsOf,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { handedValues } from '../shared/handed-values';
import type { Use } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { words } from '../shared/tables/naming';
import { chainOf, endsChain, objectOf } from '../shared/tables/reading/chains';
import { classesOf, classId } from '../shared/tables/reading/classes';
import { handedClasses } from '../shared/tables/reading/handed';
import { readLazyLoads } from '../shared/tables/reading/lazy-loads';
import { queryObserver } from '../shared/tables/reading/uses';
import { externalsOf } from '../shared/tables/reading/values';
import { callNamed } from '../shared/values';
import { modelBases } from './classes';
import { joinedByLookups, readFieldLists, readFieldSources } from './field-lists';
import { readGenericView } from './generic-views';
import { readOwnSave } from './hooks';
import { linkInheritedAction, writesOfInheritedAction } from './inherited-actions';
import { callsInManagerMethod, copiedMethod, querySetMethod } from './managers';
import { readModel, tableOf } from './models';
import { BUILT_IN_USER, modelLabelled, relatedTo, rowRelatedTo } from './relations';
import { joinsSavedBy, savedModels } from './saving';

const WRITES = words(`create update delete save bulk_create bulk_update get_or_create update_or_create create_user
  create_superuser`);
const LINKS = words('add remove set clear');
const READS =
  words(`all filter exclude get first last latest earliest count exists aggregate annotate values values_list
  order_by select_related prefetch_related only defer distinct in_bulk iterator select_for_update`);
const MANAGER = /objects|manager/;
const ONE_ROW = words('get first last latest earliest create create_user create_superuser');

/** `aget` and `asave` are `get` and `save` for async code. */
function methodOf({ name = '' }: Call): string {
  const plain = name.slice(1);
  return name.startsWith('a') && (WRITES.has(plain) || READS.has(plain) || LINKS.has(plain)) ? plain : name;
}

function modelsIn(call: Call, value: Value | undefined): ClassValue[] {
  return classesOf(value).filter((it) => modelBases(call.evaluator, it).length > 0);
}

/** `Check.objects.…` is about that model, and `check.pings.…` about one of its relations. */
function managerOf(first: Call): { model: ClassValue; via?: string[] }[] {
  const manager = managerWrittenIn(first);
  const name = first.file.lastNameOf(manager);
  const holder = objectOf(manager);
  const kept = MANAGER.test(name ?? '') ? [] : keptManagersOf(first);
  if (!name || holder === undefined || kept.length > 0) return kept.map((model) => ({ model }));
  return optionsOf(first.evaluator.evaluate(holder, first.frame)).flatMap((owner) => {
    const isManager = is(owner, 'class') && (MANAGER.test(name) || READS.has(methodOf(first)));
    if (!isManager && !is(owner, 'instance')) return [];
    return modelsIn(first, owner).map((model) => ({ model, via: isManager ? undefined : [name] }));
  });
}

/** Also through a variable that begins as one: `checks = Check.objects`. */
function managerWrittenIn({ file, facts }: Call): Expr | undefined {
  const receiver = objectOf(facts.callee);
  const values = file.originsOf(receiver);
  return values.find((it) => objectOf(it) !== undefined && MANAGER.test(file.lastNameOf(it) ?? '')) ?? receiver;
}

/** The models whose default manager is kept in an attribute: `queryset = Check.objects`. */
function keptManagersOf(first: Call): ClassValue[] {
  const managers = externalsOf(first.receiver).filter(({ name = '' }) => MANAGER.test(name));
  return managers.flatMap(({ heir }) => (is(heir, 'class') ? modelsIn(first, heir) : []));
}

/** `Post.tags.through.objects.…` writes the join table of that field. */
function joinTableOf({ evaluator, facts, frame: from }: Call): Use[] {
  const { expr, frame } = definitionOf(evaluator, objectOf(objectOf(facts.callee)) ?? null, from);
  const field = frame.file.lastNameOf(expr) === 'through' ? objectOf(expr) : undefined;
  const name = frame.file.lastNameOf(field);
  if (name === undefined) return [];
  const owners = classesOf(evaluator.evaluate(objectOf(field) ?? null, frame));
  return owners.map((model) => ({ ref: classId(model), via: [name], access: 'joins' }));
}

/** A row, or an item of a query set. */
function rowsOf(call: Call): ClassValue[] {
  const holder = objectOf(call.facts.callee);
  if (typeof holder === 'object' && holder?.kind === 'super')
    return modelsIn(call, call.evaluator.evaluate({ ...holder, kind: 'this' }, call.frame));
  const items = externalsOf(call.receiver).filter(({ path }) => /(\[\]|\.\d)$/.test(path));
  const heirs = items.flatMap(stepsOf).flatMap(({ heir }) => (is(heir, 'class') ? [heir] : []));
  return [call.receiver, ...heirs].flatMap((it) => modelsIn(call, it));
}

/** `row.photo.save(name, content)` and `row.photo.delete()` save the row too, unless they are told not to. */
function rowsHoldingFile(call: Call): ClassValue[] {
  const isFile = externalsOf(call.receiver).some(({ path }) => /(File|Image)Field\(\)$/.test(path));
  const row = isFile && call.argument('save') !== false ? objectOf(objectOf(call.facts.callee)) : undefined;
  return row === undefined ? [] : modelsIn(call, call.evaluator.evaluate(row, call.frame));
}

function usesOf(call: Call, tracer: Tracer): Use[] {
  const method = methodOf(call);
  if (/^a?get_(object|list)_or_404$/.test(method))
    return modelsIn(call, call.at(0)).map((it) => ({ ref: classId(it), access: 'reads' }));
  if (method === 'save' || method === 'delete' || method === 'refresh_from_db') {
    const access = method === 'refresh_from_db' ? 'reads' : 'writes';
    const saver = method === 'save' ? call.receiver : undefined;
    const rows = [...rowsOf(call), ...savedModels(call.evaluator, saver)];
    const joins = call.argument('commit', 0) === false ? [] : joinsSavedBy(call.evaluator, saver);
    if (rows.length > 0) return [...rows.map((it): Use => ({ ref: classId(it), access })), ...joins];
    const [owner] = rowsHoldingFile(call);
    if (owner) return [{ ref: classId(owner), access, method: 'save', deletes: undefined }];
  }
  const ofView = writesOfInheritedAction(call);
  if (ofView.length > 0 || call.receiver === undefined || !endsChain(call, tracer)) return ofView;
  const chain = chainOf(call);
  const methods = chain.map(methodOf);
  const joined = methods.some((it) => WRITES.has(it)) ? chain.flatMap(joinTableOf) : [];
  if (joined.length > 0) return joined;
  return (LINKS.has(method) ? [call] : chain).flatMap(managerOf).flatMap(({ model, via }): Use[] => {
    const ref = classId(model);
    if (via && LINKS.has(method)) return [{ ref, via, access: 'links' }];
    const ownsQuery = via && true;
    const linksNewRow = methods.some((it) => it.endsWith('create'));
    const joins: Use[] = !via ? joinedByLookups(ref, chain) : linksNewRow ? [{ ref, via, access: 'joins' }] : [];
    if (methods.some((it) => WRITES.has(it))) return [{ ref, via, ownsQuery, access: 'writes' }, ...joins];
    const writesInside = chain.flatMap(callsInManagerMethod).some((it) => WRITES.has(methodOf(it)));
    if (writesInside) return [{ ref, via, access: 'writes', certainty: 'inferred' }];
    return !via || methods.some((it) => READS.has(it)) ? [{ ref, via, ownsQuery, access: 'reads' }, ...joins] : [];
  });
}

/** The row that a query gives, so that its `save()` and its own methods can be told. */
function resultOf(call: Call): Value | undefined {
  const method = methodOf(call);
  if (/^a?get_object_or_404$/.test(method)) return rowGivenTo(call);
  const pager = /^(get_)?page$/.test(method) ? callNamed(call.receiver, 'Paginator') : undefined;
  if (pager || /^a?get_list_or_404$/.test(method)) {
    const row = rowGivenTo(pager ?? call);
    return row && { ...arrayOf([], row), added: recordOf([['object_list', arrayOf([], row)]]) };
  }
  const givesPair = method.endsWith('_or_create');
  if ((!ONE_ROW.has(method) && !givesPair) || call.receiver === undefined || is(call.callee, 'function'))
    return undefined;
  const row = rowOf(call);
  return row && givesPair ? arrayOf([row, UNKNOWN]) : row;
}

/** A row of the model or the query set that a helper takes first. */
function rowGivenTo(helper: Call): Value | undefined {
  const query = externalsOf(helper.at(0))[0]?.call;
  return modelsIn(helper, helper.at(0)).map(instanceOf)[0] ?? (query && rowOf(query));
}

/** One of the rows that a chain on a model's manager selects. */
function rowOf(query: Call): Value | undefined {
  const chain = chainOf(query);
  const [found] = chain
    .flatMap(managerOf)
    .flatMap(({ model, via: [name] = [] }) =>
      name === undefined ? model : (relatedTo(query.evaluator, model, name)?.model ?? []),
    );
  return found && found !== BUILT_IN_USER && !chain.some(({ name }) => name?.startsWith('values'))
    ? instanceOf(found)
    : undefined;
}

/** `check.project` is a row too. */
const relatedRow: NonNullable<Framework['inheritedMember']> = ({ evaluator, instance, declared }, name) => {
  const isRow = /^(django|mptt|model_utils)/.test(declared.package) && modelBases(evaluator, instance.class).length > 0;
  return isRow ? rowRelatedTo(evaluator, instance.class, name) : undefined;
};

/** `apps.get_model("shop", "Order")`. A migration's models are snapshots of the past. */
function registeredModel(call: Call): Value | undefined {
  if (call.name !== 'get_model' || isMigrationScript(call.file)) return undefined;
  const parts = call.args.map(plainText);
  return parts.includes(undefined) ? undefined : modelLabelled(call.evaluator, parts.join('.'), call.file);
}

/** `orders.model`, and `Order._meta.db_table` in SQL text. */
const describedModel: NonNullable<Framework['libraryMember']> = ({ evaluator, object }, name) => {
  if (name === 'model') return modelsQueriedBy(object)[0];
  const [model] = name === 'db_table' && object.name === '_meta' ? classesOf(object.heir) : [];
  return model && tableOf(evaluator, model);
};

/** A row that Django hands over, such as a form's choice, is saved or deleted. */
function changesUnknownRow(call: Call, tracer: Tracer): boolean {
  const isFromDjango = externalsOf(call.receiver).some(({ path }) =>
    /cleaned_data|validated_data|\bkwargs\b/.test(path),
  );
  return (
    call.depth === 0 && /^(save|delete)$/.test(methodOf(call)) && isFromDjango && usesOf(call, tracer).length === 0
  );
}

/** The model of a query set that is handed on. */
function modelsQueriedBy(value: Value): ClassValue[] {
  const query = is(value, 'external') && value.call && READS.has(methodOf(value.call)) ? value.call : undefined;
  return query
    ? chainOf(query)
        .flatMap(managerOf)
        .flatMap(({ model, via }) => (via ? [] : model))
    : [];
}

const queries = queryObserver({
  usesOf,
  picksColumns: (chain) =>
    chain.some(
      (it) => /^(values(_list)?|only|update|aggregate)$/.test(methodOf(it)) && (it.count > 0 || it.facts.keywords),
    ),
  handed: (call) => [
    ...handedClasses(call, (it) => modelBases(call.evaluator, it).length > 0),
    ...handedValues(call).flatMap(modelsQueriedBy).map(classId),
  ],
});

export const djangoQueries: Framework = {
  name: 'django',
  language: 'python',
  packages: [/^django/i],
  libraryMember: (use, name) => querySetMethod(use, name) ?? describedModel(use, name),
  libraryItem: ({ call }) => (call && READS.has(methodOf(call)) ? rowOf(call) : undefined),
  resultOf: (call) => resultOf(call) ?? registeredModel(call),
  inheritedMember: (use, name) => copiedMethod(use.evaluator, use.declared, name) ?? relatedRow(use, name),
  onFile(tracer) {
    readLazyLoads(
      tracer,
      (row, name) =>
        declaredMember(tracer.evaluator, row, name) !== undefined &&
        relatedTo(tracer.evaluator, row.class, name)?.isMany === false,
    );
  },
  onClass(value, tracer) {
    readModel(value, tracer);
    if (modelBases(tracer.evaluator, value).length > 0) readOwnSave(value, tracer);
    readGenericView(value, tracer);
    readFieldLists(value, tracer);
    readFieldSources(value, tracer);
  },
  ...queries,
  onCall(call, tracer) {
    queries.onCall(call, tracer);
    linkInheritedAction(call, tracer);
    if (changesUnknownRow(call, tracer)) addGap(tracer, call, { kind: 'row' });
  },
};
