import { callsIn, functionOf } from '../../frameworks/shared/functions';
import { inputsOf } from '../../frameworks/shared/shapes/inputs';
import { requiredByForm } from '../../frameworks/shared/shapes/serializers';
import { keyOf, type Location } from '../../model/ids';
import type { Entry } from '../../model/surface';
import type { Inspector } from '../inspector';
import { tracerOfHandler } from '../requests';

const SUBSCRIPT = /\brequest\.(?:form|POST)\[['"]([\w-]+)['"]\]/g;
const FROM_FORM_DATA = /\b(?:formData|data|form)\.get\(['"]([\w-]+)['"]\)(?! \?\?| \|\|)/g;
const TAKES_WHOLE_FORM =
  /\b(parseWithZod|superValidate)\(|\bfromEntries\([^)]*formData|\(request\.POST\b|\bvalidate_on_submit\(/i;
/** Conform's `{...getInputProps(fields.title)}` gives an input its name. */
const CONFORM_PROPS = /\{\.\.\.get\w+Props\((?:fields\.(\w+))?/g;
/** `{{ form.title }}` or `{{ render_field(form.title) }}` shows one field of a server's form. */
const FIELD_TAG = /\{(?!%-?\s*include)[{%][^}]*?\bform\.(?!as_|visible_fields|hidden_fields|render)(\w+)[^}]*\}\}?/g;
const MAY_ADD_FIELDS = /name=\{|\{\.\.\.|\{%-?\s*(include|block|call)|\{[{%][^}]*(form|field)|name=["'][^"']*\{/i;

/** The fields that a handler takes with no fallback, and that none of its forms has. One handler may serve several. */
export function fieldsUnsentBy(state: Inspector, entry: Entry, forms: readonly Location[]): string[] {
  const handler = state.handlerText(entry);
  const pattern = /formData/i.test(handler) ? FROM_FORM_DATA : SUBSCRIPT;
  const isAskedFor = (name: string): boolean => new RegExp(`['"]${name}['"] (not )?in `).test(handler);
  const byName = Array.from(handler.matchAll(pattern), ([, name = '']) => name).filter((it) => !isAskedFor(it));
  const taken = byName.length > 0 ? byName : requiredBySchema(state, entry, handler);
  const sent = taken.length > 0 ? forms.map((at) => fieldsOfForm(state, at)) : [];
  return sent.includes(undefined) ? [] : [...new Set(taken)].filter((name) => !sent.flat().includes(name));
}

/** Where the handler holds the whole of a form's data to a schema. */
function requiredBySchema(state: Inspector, entry: Entry, handler: string): string[] {
  const tracer = TAKES_WHOLE_FORM.test(handler) ? tracerOfHandler(state, entry) : undefined;
  const view = tracer?.file.semantics.checksArguments ? functionOf(tracer, entry.handler) : undefined;
  if (tracer && view) {
    // Of several forms, the one that was sent is not known.
    const [only = [], ...others] = callsIn(tracer, view)
      .map(requiredByForm)
      .filter(({ length }) => length > 0);
    return others.length === 0 ? only : [];
  }
  const fields = tracer ? inputsOf(tracer, entry.handler, []) : [];
  return fields.flatMap(({ names: [name = ''], isRequired }) => (isRequired ? name : []));
}

/** Undefined where there is no form, or where its template may add fields. */
function fieldsOfForm(state: Inspector, at: Location): string[] | undefined {
  const lines = state.read(keyOf(at))?.split('\n') ?? [];
  const [written] = /^.*<form\b[^]*?<\/form/i.exec(lines.slice(at.line - 1).join('\n')) ?? [];
  const asInput = (_written: string, name?: string): string => (name ? `name="${name}" ` : '');
  const form = written?.replace(CONFORM_PROPS, asInput).replace(FIELD_TAG, asInput);
  if (form === undefined || MAY_ADD_FIELDS.test(form) || !/\bmethod=["']?post|\baction=\{/i.test(form))
    return undefined;
  return Array.from(form.matchAll(/\bname=["']?([\w-]+)/g), ([, name = '']) => name);
}
