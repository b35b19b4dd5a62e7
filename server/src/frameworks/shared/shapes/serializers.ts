import {
  type Call,
  type ClassValue,
  declaredMember,
  type Evaluator,
  externalBases,
  type ExternalValue,
  instanceOf,
  type InstanceValue,
  invoke,
  is,
  known,
  optionsOf,
  plainText,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../../api';
import { settingsModule } from '../../django/settings';
import { functionOf } from '../functions';
import { viewMethod } from '../routing/python-routers';
import { classId } from '../tables/reading/classes';
import { entriesOf } from '../tables/reading/values';
import { callNamed, flattened, option, plainTextsIn } from '../values';
import { choicesIn } from './field-values';
import type { InputField } from './object-schemas';
import { isClosed, listShape, membersOf, type ReplyShape, rowShape, shapeWith, unionOf } from './shape';

const MAX_NESTING = 3;
/** With one of these, a serializer's fields are up to its own code. */
const PICKS_FIELDS = ['to_representation', 'get_fields', '__init__'];
const PICKS_SERIALIZER = ['get_serializer_class', 'get_serializer'];
const PICKS_LISTING = ['list', 'get', 'paginate_queryset', 'get_paginated_response', 'paginator'];
const NEVER_REQUIRED = /^(SerializerMethod|ReadOnly|Hidden|Boolean)Field$/;

interface DeclaredField {
  name: string;
  /** The call that makes it. */
  call: Call;
  value: Value;
}

/** `OrderSerializer(order).data`, of Django REST framework. */
export function serializedIn(evaluator: Evaluator, { name, heir }: ExternalValue): ReplyShape | undefined {
  return name === 'data' && is(heir, 'instance') ? shapeOfInstance(evaluator, heir, 0) : undefined;
}

function shapeOfInstance(evaluator: Evaluator, serializer: InstanceValue, depth: number): ReplyShape | undefined {
  const one = shapeOfSerializer(evaluator, serializer.class, depth);
  return one && serializer.creation?.argument('many') === true ? listShape(one) : one;
}

/** What a generic view writes for one object, by any of the serializers that it may pick. */
export function shapeOfView(tracer: Tracer, view: ClassValue): ReplyShape | undefined {
  const { evaluator } = tracer;
  const shapeOfPicked = (picked: Value): ReplyShape | undefined => {
    const serializer = is(picked, 'instance') ? picked.class : picked;
    return is(serializer, 'class') ? shapeOfSerializer(evaluator, serializer) : undefined;
  };
  const choosers = PICKS_SERIALIZER.flatMap((name) => functionOf(tracer, viewMethod(view, name, tracer)) ?? []);
  const chosen = choosers.flatMap((chooser) => optionsOf(invoke(evaluator, chooser)));
  const shapes = [evaluator.member(view, 'serializer_class'), ...chosen].flatMap((it) => shapeOfPicked(it) ?? []);
  // What is known of a chooser's results need not be all of them.
  return shapes.length > 0 ? unionOf([...shapes, shapeWith([], choosers.length)]) : undefined;
}

/** The list itself, or a page of it. Both, where the view's pagination is not known. */
export function listingsOf({ evaluator }: Tracer, view: ClassValue, list: ReplyShape): ReplyShape[] {
  const page = shapeWith([['results', list]]);
  if (PICKS_LISTING.some((name) => declaredMember(evaluator, view, name))) return [list, page];
  const pagination = declaredMember(evaluator, view, 'pagination_class')
    ? evaluator.member(view, 'pagination_class')
    : defaultPagination(evaluator);
  if (pagination === null) return [list];
  const isLibrarys = is(pagination, 'external')
    ? pagination.package === 'rest_framework'
    : plainText(pagination)?.startsWith('rest_framework.');
  return isLibrarys ? [page] : [list, page];
}

function defaultPagination(evaluator: Evaluator): Value {
  const settings = option(evaluator, settingsModule(evaluator), 'REST_FRAMEWORK');
  if (!is(settings, 'object') || !isClosed(settings)) return UNKNOWN;
  // Without a size, the library's classes make no pages.
  const pagination = settings.get('DEFAULT_PAGINATION_CLASS') ?? null;
  return pagination === null || settings.keys().includes('PAGE_SIZE') ? pagination : UNKNOWN;
}

/** What a serializer writes for one object. Undefined for any other class. */
function shapeOfSerializer(evaluator: Evaluator, serializer: ClassValue, depth = 0): ReplyShape | undefined {
  if (!isSerializer(evaluator, serializer) || depth > MAX_NESTING) return undefined;
  const declared = declaredFields(evaluator, serializer);
  const shapeOfField = (name: string): ReplyShape => {
    const nested = declared.find((it) => it.name === name)?.value;
    return (is(nested, 'instance') ? shapeOfInstance(evaluator, nested, depth + 1) : undefined) ?? shapeWith([], 1);
  };
  const meta = evaluator.member(serializer, 'Meta');
  const setting = (name: string): Value | undefined =>
    is(meta, 'class') && declaredMember(evaluator, meta, name) ? evaluator.member(meta, name) : undefined;
  const [listed, model] = [setting('fields'), setting('model')];
  const isListed =
    is(listed, 'array') && listed.rest === undefined && listed.items.every((it) => typeof it === 'string');
  const isHidden = ({ call }: DeclaredField): boolean =>
    call.argument('write_only') === true || call.name === 'HiddenField';
  const extras = entriesOf(setting('extra_kwargs'));
  const hidden = [
    ...declared.filter(isHidden).map(({ name }) => name),
    ...extras.flatMap(([name, options]) => (option(evaluator, options, 'write_only') === true ? name : [])),
  ];
  const names = (isListed ? plainTextsIn(listed) : declared.map(({ name }) => name)).filter(
    (it) => !hidden.includes(it),
  );
  const isOpen = PICKS_FIELDS.some((method) => declaredMember(evaluator, serializer, method));
  const all = [...names, ...keysOfRepresentation(evaluator, serializer)];
  const own = shapeWith(
    all.map((name) => [name, shapeOfField(name)]),
    Number(isOpen),
  );
  if (isListed || !is(meta, 'class')) return own;
  const takesAll = is(model, 'class') && (listed === undefined || listed === '__all__');
  return unionOf([own, rowShape(takesAll ? [classId(model)] : [], [...plainTextsIn(setting('exclude')), ...hidden])]);
}

/** The keys that a serializer's own `to_representation` writes, or adds to its base's. */
function keysOfRepresentation(evaluator: Evaluator, serializer: ClassValue): string[] {
  const method = evaluator.ownMember(instanceOf(serializer), 'to_representation');
  return is(method, 'function') ? optionsOf(invoke(evaluator, method)).flatMap((it) => evaluator.keys(it)) : [];
}

/** The declared fields of the serializer that a call such as `OrderSerializer(data=request.data)` makes. */
export function fieldsValidatedBy(call: Call): InputField[] {
  const { callee, evaluator } = call;
  const validates = call.facts.keywords?.some(([key]) => key === 'data') && call.argument('partial') === undefined;
  if (!validates || !is(callee, 'class') || !isSerializer(evaluator, callee)) return [];
  const isOptional = (field: Call): boolean =>
    field.argument('required') !== true &&
    (NEVER_REQUIRED.test(field.name ?? '') ||
      (field.facts.keywords ?? []).some(([key]) => key === 'required' || key === 'default' || key === 'read_only'));
  return declaredFields(evaluator, callee).map(({ name, call: made }) => ({
    names: [name],
    isRequired: !isOptional(made),
    values: made.name === 'ChoiceField' ? choicesIn(made.argument('choices', 0)) : undefined,
  }));
}

/** The fields without which a form of Django's that a call binds to the request is not valid. */
export function requiredByForm({ callee, evaluator, count }: Call): string[] {
  if (!is(callee, 'class') || declaredMember(evaluator, callee, '__init__')) return [];
  const libraries = externalBases(evaluator, callee).flatMap((it) => (it.path.includes('Form') ? it.package : []));
  const isRequired = libraries.some((it) => it.includes('wtf'))
    ? hasRequiringValidator
    : count > 0 && libraries.includes('django') && isRequiredByDefault;
  return isRequired
    ? declaredFields(evaluator, callee)
        .filter(isRequired)
        .map(({ name }) => name)
    : [];
}

function isRequiredByDefault({ call }: DeclaredField): boolean {
  return (
    /(?<!Boolean|File|Image)Field$/.test(call.name ?? '') &&
    (call.argument('required') ?? true) === true &&
    call.argument('disabled') === undefined
  );
}

/** WTForms. Its hidden fields come with `hidden_tag()`. */
function hasRequiringValidator({ call }: DeclaredField): boolean {
  const validators = flattened(call.argument('validators', 1));
  return call.name !== 'HiddenField' && validators.some((it) => callNamed(it, 'DataRequired', 'InputRequired'));
}

function isSerializer(evaluator: Evaluator, value: ClassValue): boolean {
  return externalBases(evaluator, value).some(
    (it) => it.package === 'rest_framework' && it.path.includes('Serializer'),
  );
}

export function declaredFields(evaluator: Evaluator, serializer: ClassValue): DeclaredField[] {
  return membersOf(evaluator, instanceOf(serializer)).flatMap(({ member, layer }) => {
    const value = known(evaluator.evaluate(member.value ?? null, layer.frame));
    const call = is(value, 'instance') ? value.creation : is(value, 'external') ? value.call : undefined;
    return call && member.symbol !== undefined ? { name: member.name, call, value } : [];
  });
}
