import {
  type Call,
  classMember,
  type ClassValue,
  type Evaluator,
  type InstanceValue,
  instanceOf,
  is,
  UNKNOWN,
  type Value,
  withMembers,
} from '../api';
import type { Framework } from '../framework';
import { decoratorCallsOf } from '../shared/functions';
import { objectOf } from '../shared/tables/reading/chains';
import { classesOf } from '../shared/tables/reading/classes';
import { externalsOf } from '../shared/tables/reading/values';
import { modelOfView, queriedModel, settingOf } from './generic-views';
import { rowRelatedTo } from './relations';
import { savedModels } from './saving';

/** The methods of a serializer whose first parameter is its row. `get_…` fills a `SerializerMethodField`. */
const SERIALIZER_HOOK = /^(update|to_representation|get_\w+)$/;
const HOLDS_ROW = /\.(instance|object|cleaned_data|validated_data)\./;

/** The rows, forms and serializers that Django and REST framework hand to the project's views, forms and serializers. */
export const handedRows: Framework = {
  name: 'django handed rows',
  language: 'python',
  packages: [/^django/i, 'rest_framework'],

  parameterValue({ evaluator, frame }, index) {
    const { self, owner, parameters } = frame.file.scope(frame.scope);
    if (index > 0 || !self || !('class' in self)) return undefined;
    const method = owner.slice(owner.lastIndexOf('.') + 1);
    const holder = (): ClassValue => evaluator.classAt(frame.parent ?? frame, self.class);
    if (method === 'perform_destroy') return rowOf(modelOfView(evaluator, holder()));
    if (method.startsWith('perform_') && parameters[0]?.name === 'serializer')
      return madeFor(evaluator, holder(), 'serializer');
    if (method === 'form_valid' || method === 'form_invalid') return madeFor(evaluator, holder(), 'form');
    const takesRow = SERIALIZER_HOOK.test(method) && (method === 'update' || parameters.length === 1);
    return takesRow && isSerializer(evaluator, holder()) ? savedRow(evaluator, holder()) : undefined;
  },

  inheritedMember({ evaluator, instance, declared }, name) {
    if (!/^(django|rest_framework)$/.test(declared.package)) return undefined;
    if (name === 'instance') return savedRow(evaluator, instance);
    if (name === 'object') return rowOf(modelOfView(evaluator, instance.class));
    const isInput = name === 'cleaned_data' || name === 'validated_data';
    return isInput ? { ...declared, added: withMembers((it) => chosenRow(evaluator, instance, it)).added } : undefined;
  },

  resultOf(call) {
    const { name = '', evaluator } = call;
    if (!/^(get_(serializer|form|object|queryset)|(filter|paginate)_queryset|save|create|update)$/.test(name))
      return undefined;
    const holder = is(call.callee, 'external') ? holderOf(call) : undefined;
    if (!is(holder, 'instance')) return undefined;
    if (name === 'get_serializer') return serializerOfAction(call) ?? madeFor(evaluator, holder.class, 'serializer');
    if (name === 'get_form') return madeFor(evaluator, holder.class, 'form');
    if (name === 'get_object') return rowOf(modelOfView(evaluator, holder.class));
    if (name === 'get_queryset') return externalsOf(classMember(evaluator, holder.class, 'queryset')).find(isQuery);
    return name.endsWith('_queryset') ? call.at(0) : savedRow(evaluator, holder);
  },

  isProxy: ({ package: from, path }) => /^(django|rest_framework)$/.test(from) && HOLDS_ROW.test(path),
};

function isQuery({ call }: { call?: Call }): boolean {
  return call !== undefined;
}

function rowOf(model: ClassValue | undefined): Value | undefined {
  return model && instanceOf(model);
}

function savedRow(evaluator: Evaluator, saver: Value): Value | undefined {
  return rowOf(savedModels(evaluator, saver)[0]);
}

function isSerializer(evaluator: Evaluator, holder: ClassValue): boolean {
  return externalsOf(evaluator.member(instanceOf(holder), 'is_valid')).some((it) => it.package === 'rest_framework');
}

/** The object that an inherited method is called on, also through `super()`. */
function holderOf({ facts, evaluator, frame, receiver }: Call): Value | undefined {
  const written = objectOf(facts.callee);
  const isSuper = typeof written === 'object' && written?.kind === 'super';
  return isSuper ? evaluator.evaluate({ ...written, kind: 'this' }, frame) : receiver;
}

/** `@action(serializer_class=…)` on the method that makes this call. */
function serializerOfAction(call: Call): Value | undefined {
  const { file, facts, frame } = call;
  const decorators = decoratorCallsOf(call, file.scope(facts.scope).decorators, frame);
  return decorators.flatMap((it) => classesOf(it.argument('serializer_class'))).map(instanceOf)[0];
}

/** A view's form or serializer. An editing view that names only its model makes a form for it. */
function madeFor(evaluator: Evaluator, view: ClassValue, kind: string): Value | undefined {
  const [declared] = classesOf(settingOf(evaluator, view, `${kind}_class`));
  if (declared) return instanceOf(declared);
  const row = kind === 'form' ? rowOf(modelOfView(evaluator, view)) : undefined;
  return row && withMembers((name) => (name === 'instance' ? row : undefined));
}

/** The row that a field lets its user pick: by the field's query set, or by the model's relation of that name. */
function chosenRow(evaluator: Evaluator, holder: InstanceValue, name: string): Value | undefined {
  const [field] = externalsOf(classMember(evaluator, holder.class, name));
  if (field?.call?.name?.includes('Multiple') || field?.call?.argument('many') === true) return undefined;
  const picked = queriedModel(field?.call?.argument('queryset', 0) ?? UNKNOWN);
  const [model] = savedModels(evaluator, holder);
  return picked ? instanceOf(picked) : model && rowRelatedTo(evaluator, model, name);
}
