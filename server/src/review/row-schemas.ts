import { externalBases, invoke, is, itemsOf, optionsOf, symbolOf, type Value } from '../frameworks/api';
import { functionOf } from '../frameworks/shared/functions';
import { lacksDefault } from '../frameworks/shared/shapes/input-models';
import { declaredMember } from '../graph/evaluator/classes';
import type { Edge, SymbolNode } from '../model/graph';
import { keyOf, type Location, type NodeId } from '../model/ids';
import { ownerSymbol } from '../model/owner-symbol';
import { escapePattern } from '../text/patterns';
import { wordsOf } from '../text/words';
import type { Change } from './change';
import type { Inspector } from './inspector';

const PYDANTIC_BASE = /^(BaseModel|SQLModel|Schema)$/;
const READS_ATTRIBUTES = /^(model_validate|from_orm)$/;

/** The fields of Pydantic's models that are filled from an attribute which a model of the database has lost. */
export function schemaFieldsOver(change: Change, model: NodeId, name: string): { at: Location; doubt?: string }[] {
  const { after } = change;
  // A handler may now put it on its rows.
  const assigns = new RegExp(String.raw`\.${escapePattern(name)}\s*=(?!=)`);
  if (change.written.some((key) => change.gains(key, assigns))) return [];
  const fields = after.index.symbolsNamed(name).filter((it) => it.name === name && it.path.endsWith('.py'));
  return fields.flatMap((field) => {
    const owner = ownerSymbol(after.index, field);
    const isPlain = change.isUnedited(field) && !/alias/.test(after.linesOf(field).join());
    if (!owner || !isPlain || !isPydantic(after, owner.id)) return [];
    const schemas = [owner.id, ...after.graph.hierarchy.descendants(owner.id)].filter(
      (id) => !mayFillIn(after, id, name),
    );
    const isFilled = schemas.some((id) => after.graph.incoming(id).some((use) => fillsFrom(after, use, model)));
    if (isFilled)
      return { at: field, doubt: isRequired(after, owner.id, name) ? undefined : 'it may be meant to stay empty' };
    const isAlike = schemas.includes(owner.id) && isNamedAfter(owner, after.index.symbol(model));
    return isAlike ? { at: field, doubt: `${owner.name} is only named like the model` } : [];
  });
}

function isPydantic(state: Inspector, type: NodeId): boolean {
  const found = state.classOf(type);
  const bases = found ? externalBases(found.evaluator, found.value) : [];
  return bases.some((base) => PYDANTIC_BASE.test(base.parent?.name ?? '') && base.package !== 'marshmallow');
}

function isRequired(state: Inspector, type: NodeId, name: string): boolean {
  const found = state.classOf(type);
  if (!found) return false;
  const declared = declaredMember(found.evaluator, found.value, name);
  return declared?.member.kind === 'field' && lacksDefault(found.evaluator, declared.member, declared.layer);
}

/** A validator of the whole model, or Ninja's resolver, may work the value out. */
function mayFillIn(state: Inspector, type: NodeId, name: string): boolean {
  const schema = state.index.symbol(type);
  const fills = (line: string): boolean => /(model|root)_validator/.test(line) || line.includes(`resolve_${name}`);
  return !schema || state.linesOf(schema).some(fills);
}

/** `Schema.model_validate(row)`, or `response_model=Schema` on a handler that returns rows. */
function fillsFrom(state: Inspector, use: Edge, model: NodeId): boolean {
  const isRow = (value: Value | undefined): boolean =>
    optionsOf(value ?? null)
      .flatMap((it) => [it, ...itemsOf(it)])
      .some((it) => is(it, 'instance') && symbolOf(it.class) === model);
  const tracer = state.tracer(keyOf(use));
  const handler = tracer && functionOf(tracer, use.from);
  return state.callsAt(use).some((call) => {
    if (READS_ATTRIBUTES.test(call.name ?? '')) return isRow(call.at(0));
    const isRoute = call.facts.keywords?.some(([key]) => key === 'response_model' || key === 'response');
    return isRoute && handler && isRow(invoke(call.evaluator, handler));
  });
}

/** `TeamOut` and `TeamRead` are, and `TeamMemberOut` is not. */
function isNamedAfter(schema: SymbolNode, model: SymbolNode | undefined): boolean {
  const subjectOf = (name = ''): string =>
    wordsOf(name)
      .filter((word) => !/^(model|db|orm|schema|base|out|read|public|response|summary|detail)$/.test(word))
      .join();
  return subjectOf(schema.name) === subjectOf(model?.name);
}
