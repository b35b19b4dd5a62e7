import type { Expr } from '../../model/code-facts';
import { type Call, classMember, type ClassValue, declaredMember, externalBases, is, type Tracer } from '../api';
import { decoratorCallsOf } from '../shared/functions';
import type { Ref, Use, UseFinding } from '../shared/tables/findings';
import { classesOf, classId, metaModelsOf } from '../shared/tables/reading/classes';
import { plainTextsIn } from '../shared/values';
import { modelBases } from './classes';
import { modelOfView } from './generic-views';

const LISTS_FIELDS =
  /^(fields|exclude|ordering|list_(display|filter|editable)|(search|readonly|read_only|raw_id|autocomplete|filterset|ordering)_fields)$/;

const NAMES_FIELDS = /^(Q|F|Count|Sum|Avg|Min|Max|Prefetch)$/;
const LOADS_RELATION = /^((select|prefetch)_related|Count|Prefetch)$/;
/** Lookups, and the key that the row itself holds. */
const NO_JOIN = /^(i?(exact|contains|startswith|endswith|regex)|[lg]te?|in|isnull|range|date|year|month|day|id|pk)$/;

/** Forms, serializers, admins and views name their model's fields in lists. */
export function readFieldLists(holder: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const metas = classesOf(
    holder.facts.members.some(({ name }) => name === 'Meta') ? classMember(evaluator, holder, 'Meta') : undefined,
  );
  for (const owner of [holder, ...metas]) {
    const lists = owner.facts.members.filter(({ name, kind }) => kind === 'field' && LISTS_FIELDS.test(name));
    const model = lists.length > 0 ? modelOf(owner, holder, tracer) : undefined;
    for (const { value = null, line, symbol } of model ? lists : []) {
      const listed = evaluator.evaluate(value, owner.closure);
      // A filter set may give each field its lookups.
      const written = (is(listed, 'object') ? listed.keys() : plainTextsIn(listed)).map((it) =>
        it.replace(/^\W|__.*/g, ''),
      );
      // What the class declares itself stands in for the model's field.
      const fields = written.filter((name) => name && !declaredMember(evaluator, holder, name));
      const site = { ...tracer.locate(owner.file, line), from: owner.file.idOf(symbol ?? owner.facts.symbol) };
      if (model && fields.length > 0)
        tracer.emit<UseFinding>({
          kind: 'table-use',
          ...site,
          ref: classId(model),
          access: 'reads',
          fields,
          isPartial: true,
        });
    }
  }
}

/** `title = CharField(source='name')` in a serializer, and `field_name` in a filter set. */
export function readFieldSources(holder: ClassValue, tracer: Tracer): void {
  const { evaluator } = tracer;
  const { file, facts } = holder;
  for (const { value, line, symbol = facts.symbol } of facts.members) {
    const call = typeof value === 'object' && value?.kind === 'call' ? file.code.calls[value.index] : undefined;
    const [, source] = call?.keywords?.find(([key]) => key === 'source' || key === 'field_name') ?? [];
    const [model] = typeof source === 'string' ? metaModelsOf(evaluator, holder) : [];
    if (typeof source !== 'string' || !model) continue;
    const site = { ...tracer.locate(file, line), from: file.idOf(symbol) };
    const fields = source.split(/\.|__/, 1);
    tracer.emit<UseFinding>({
      kind: 'table-use',
      ...site,
      ref: classId(model),
      access: 'reads',
      fields,
      isPartial: true,
    });
  }
}

/** Undefined for a `Meta` on its own, which is read with its class, and for a model's own. */
function modelOf(owner: ClassValue, holder: ClassValue, tracer: Tracer): ClassValue | undefined {
  const { evaluator } = tracer;
  if (externalBases(evaluator, holder).length === 0) return undefined;
  const registered = decoratorCallsOf(tracer, holder.facts.decorators, holder.closure).flatMap((call) =>
    call.name === 'register' ? classesOf(call.at(0)) : [],
  );
  const [model = modelOfView(evaluator, owner)] = registered;
  return model && modelBases(evaluator, model).length > 0 ? model : undefined;
}

/** `filter(project__owner=…)` reads the related table, and names its field. */
export function joinedByLookups(ref: Ref, chain: readonly Call[]): Use[] {
  return chain
    .flatMap((link) => withExpressions(link))
    .flatMap(({ name = '', facts: { args, keywords = [] } }) => {
      const written = [...args, ...keywords.map(([key]) => key)].filter((it) => typeof it === 'string');
      const paths = written.flatMap((it) => (/^-?\w+$/.test(it) ? [it.replace('-', '').split('__')] : []));
      const loaded = LOADS_RELATION.test(name) ? paths : [];
      return [
        ...paths.flatMap((parts) =>
          parts.flatMap((field, at): Use[] =>
            at === 0 || NO_JOIN.test(field) ? [] : [{ ref, access: 'reads', via: parts.slice(0, at), fields: [field] }],
          ),
        ),
        ...loaded.map((via): Use => ({ ref, access: 'reads', via, fields: [] })),
      ];
    });
}

/** A call, and those such as `Q(…)` and `Count(…)` among its arguments, which also name fields of its model. */
function withExpressions(call: Call): Call[] {
  const inside = (expr: Expr): Call[] => {
    if (typeof expr !== 'object' || expr === null) return [];
    if (expr.kind === 'choice') return expr.options.flatMap(inside);
    const inner = expr.kind === 'call' ? call.evaluator.callAt(call.frame, expr.index) : undefined;
    return inner && NAMES_FIELDS.test(inner.name ?? '') ? withExpressions(inner) : [];
  };
  const { args, keywords = [] } = call.facts;
  return [call, ...[...args, ...keywords.map(([, value]) => value)].flatMap(inside)];
}
