import type { Expr, MemberFact, ParameterFact } from '../../../model/code-facts';
import {
  type Call,
  type Evaluator,
  externalBases,
  type Frame,
  type FunctionValue,
  type InstanceValue,
  instanceOf,
  is,
  itemsOf,
  known,
  type Layer,
  plainText,
  type Tracer,
} from '../../api';
import { markerOf } from '../annotations';
import { writtenName } from '../routing/handlers';
import { callNamed } from '../values';
import { annotatedValues, validatedValues } from './field-values';
import type { InputField, SchemaField } from './object-schemas';
import { fieldCallOf, isModelBase, membersOf, namesOf } from './shape';

const MAX_DEPTH = 3;
const ONE_TYPE = /^((Optional|[Ll]ist)\[)*\w+\]*( \| None)?$/;
const VALIDATES = /^(model_validate|parse_obj)$/;
const JSON_OF_REQUEST = /\b(request|req)\.(json|get_json|data)$/;

/** The fields of each class that a handler takes its body as: a model of Pydantic's, or a class with validators. */
export function bodyModels({ evaluator }: Tracer, { file, scope, closure }: FunctionValue): InputField[][] {
  const { parameters } = file.scope(scope);
  const models = parameters.flatMap((parameter) => {
    const model = known(evaluator.evaluate(parameter.type ?? null, closure));
    const isOfOtherPart = markerOf(evaluator, parameter, closure, 'Query', 'Header', 'Cookie', 'Depends') !== undefined;
    if (!is(model, 'instance') || parameter.default !== undefined || isOfOtherPart) return [];
    const isDto = parameter.decorators?.some((it) => writtenName({ file }, it) === 'Body');
    if (isDto) return [validatedFields(evaluator, model)];
    return isModel(evaluator, model) ? [modelFields(evaluator, model)] : [];
  });
  const single = models.length === 0 ? singleFields(evaluator, parameters, closure) : [];
  return single.length > 0 ? [single] : models;
}

/** Of `Model(**request.json)` or `Model.model_validate(request.json)`. */
export function modelMadeBy(call: Call): InputField[] {
  const { evaluator, file, facts } = call;
  const isValidation = VALIDATES.test(call.name ?? '');
  const [key, mapping] = facts.keywords?.length === 1 ? (facts.keywords[0] ?? []) : [];
  const spread = key === null ? mapping : undefined;
  const given = isValidation ? facts.args[0] : spread;
  if (given === undefined || !JSON_OF_REQUEST.test(writtenName(call, file.boundTo(given)) ?? '')) return [];
  const owner = known((isValidation ? call.receiver : call.callee) ?? null);
  const model = is(owner, 'class') ? instanceOf(owner) : undefined;
  return model && isModel(evaluator, model) ? modelFields(evaluator, model) : [];
}

/** A parameter that a marker stands for, by the name that it is sent under. */
export function markedField(parameter: ParameterFact, marker: Call, frame: Frame): InputField {
  const isMarker = (expr: Expr): boolean => marker.evaluator.evaluate(expr, frame) === marker.result;
  const hasOwnDefault = parameter.default !== undefined && !isMarker(parameter.default);
  const name = plainText(marker.argument('alias')) ?? parameter.name;
  return { names: [name], isRequired: !hasOwnDefault && !givesDefault(marker) };
}

/** `name: str = Form()`. A lone `Body()` is the whole body, unless it is embedded. */
function singleFields(evaluator: Evaluator, parameters: readonly ParameterFact[], frame: Frame): InputField[] {
  const marked = parameters.flatMap((parameter) => {
    const marker = markerOf(evaluator, parameter, frame, 'Body', 'Form');
    return marker ? { marker, field: markedField(parameter, marker, frame) } : [];
  });
  const only = marked.length === 1 ? marked[0]?.marker : undefined;
  const isWhole = only?.name === 'Body' && only.argument('embed') !== true;
  return isWhole ? [] : marked.map(({ field }) => field);
}

export function isModel(evaluator: Evaluator, model: InstanceValue): boolean {
  return externalBases(evaluator, model).some(isModelBase);
}

export function modelFields(evaluator: Evaluator, model: InstanceValue, depth = 0): InputField[] {
  return membersOf(evaluator, model)
    .filter(({ member }) => member.kind === 'field' && member.type !== undefined && !member.name.startsWith('_'))
    .map(({ member, layer }) => ({
      names: namesOf(evaluator, member, layer),
      isRequired: lacksDefault(evaluator, member, layer),
      values: annotatedValues(evaluator, member, layer),
      inner: depth < MAX_DEPTH ? innerFields(evaluator, member, layer, depth + 1) : undefined,
    }));
}

/** Of a field whose type is one model or a list of them, and nothing else but None. */
function innerFields(
  evaluator: Evaluator,
  { type, typeText = '' }: MemberFact,
  { frame }: Layer,
  depth: number,
): Map<string, SchemaField> | undefined {
  const declared = ONE_TYPE.test(typeText) ? known(evaluator.evaluate(type ?? null, frame)) : null;
  const model = is(declared, 'array') ? known(itemsOf(declared)[0] ?? null) : declared;
  if (!is(model, 'instance') || !isModel(evaluator, model)) return undefined;
  const unaliased = modelFields(evaluator, model, depth).filter(({ names }) => names.length === 1);
  return new Map(unaliased.map(({ names: [name = ''], ...field }) => [name, field]));
}

function validatedFields(evaluator: Evaluator, dto: InstanceValue): InputField[] {
  return membersOf(evaluator, dto)
    .filter(({ member }) => member.kind === 'field')
    .map(({ member, layer }) => ({
      names: namesOf(evaluator, member, layer),
      isRequired: isValidated(member, layer),
      values: validatedValues(evaluator, member, layer),
    }));
}

function isValidated({ decorators = [], value }: MemberFact, { class: owner }: Layer): boolean {
  const names = decorators.map((it) => writtenName(owner, it) ?? '');
  return (
    value === undefined &&
    names.some((it) => it.startsWith('Is')) &&
    !names.some((it) => /Optional|ValidateIf/.test(it))
  );
}

export function lacksDefault(evaluator: Evaluator, member: MemberFact, layer: Layer): boolean {
  const { value, typeText = '' } = member;
  if (/\b(ClassVar\b|default(_factory)?\s*=)/.test(typeText)) return false;
  const field = fieldCallOf(evaluator, member, layer);
  const isGivenPlainly = value !== undefined && !callNamed(evaluator.evaluate(value, layer.frame), 'Field');
  return !isGivenPlainly && !(field && givesDefault(field));
}

/** `Field(3)` or `Query(default=3)`, unlike `Field(...)`. */
function givesDefault({ facts: { args, keywords = [] } }: Call): boolean {
  return (args[0] ?? null) !== null || keywords.some(([key]) => key === 'default' || key === 'default_factory');
}
