import type { Expr } from '../../../model/code-facts';
import type { NodeId } from '../../../model/ids';
import { escapePattern } from '../../../text/patterns';
import {
  type Call,
  choice,
  type ClassValue,
  type CodeFile,
  enclosingCall,
  enter,
  type FunctionValue,
  invoke,
  is,
  known,
  optionsOf,
  symbolOf,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../../api';
import { callsIn, decoratorCallsOf, functionOf } from '../functions';
import { writtenName } from '../routing/handlers';
import { PYTHON_VERBS, viewMethod } from '../routing/python-routers';
import { chainOf } from '../tables/reading/chains';
import { callNamed, option, plainTextsIn } from '../values';
import { shapeOfSchema } from './object-schemas';
import { marshalledBy } from './restful';
import { listingsOf, shapeOfView } from './serializers';
import { ITEM, listShape, plainField, type ReplyShape, unionOf } from './shape';
import { shapeOf } from './value-shapes';

const REPLIES = /(^|\.)(json|jsonify|(Json|JSON|ORJSON)?Response)$|^data$|^(res|reply|response)\b.*\.(send|end)$/;
const ON_RESPONSE = /^(res|reply|response)\.(?!set|header|cookie|render|writeHead)\w+$/;

/** REST framework calls these on the way to an answer of its own. */
const VIEW_HOOK = /\.(get_queryset|get_object|filter_queryset|perform_\w+)$/;

/** What a handler answers with when it succeeds. Undefined where its code is not at hand. */
export function replyOf(tracer: Tracer, handlerId: NodeId): ReplyShape | undefined {
  const { evaluator } = tracer;
  const handler = functionOf(tracer, handlerId);
  if (!handler || VIEW_HOOK.test(handlerId)) return serializedBy(tracer, handlerId);
  const declared = declaredModel(tracer, handler) ?? declaredOutput(tracer, handler) ?? marshalledBy(tracer, handler);
  const calls = callsIn(tracer, handler);
  const sent = calls.filter(isReply);
  const bodies = [
    ...sent.filter((call) => !isFailure(call)).map((call) => unwrapped(call.at(0) ?? keywordBodyOf(call))),
    ...assignedBodies(tracer, handler),
  ];
  // A response that the handler makes itself goes past its model.
  if (declared) return unionOf([declared, ...bodies.map((value) => shapeOf(evaluator, value))]);
  const byHelpers = calls.filter((call) => !isReply(call)).flatMap(repliesOfHelper);
  if (sent.length + bodies.length + byHelpers.length === 0)
    return shapeOf(evaluator, calls.some(mayBeOwnReply) ? UNKNOWN : withoutStatus(invoke(evaluator, handler)));
  // What a helper wraps the body in, the client's own helper may take off again unseen.
  const isOpen = byHelpers.length > 0 || sent.some((call) => isFilledElsewhere(call, calls));
  return unionOf([...bodies, ...byHelpers, ...(isOpen ? [UNKNOWN] : [])].map((value) => shapeOf(evaluator, value)));
}

/** Flask's `return body, 201`. A failure's body is no reply. */
function withoutStatus(returned: Value): Value {
  const bodies = optionsOf(returned).flatMap((it) => {
    const [body = null, status] = is(it, 'array') && it.rest === undefined ? it.items : [];
    if (typeof status !== 'number' || status < 200 || typeof body === 'number') return [it];
    return status < 400 ? [body] : [];
  });
  return choice(bodies);
}

function isReply(call: Call): boolean {
  if (call.name === 'HttpResponse') return callNamed(call.at(0), 'dumps') !== undefined;
  return (
    (call.count > 0 || keywordBodyOf(call) !== undefined) && REPLIES.test(writtenName(call, call.facts.callee) ?? '')
  );
}

/** Flask's `jsonify(items=rows)`, or a response's `content=`. */
function keywordBodyOf(call: Call): Value | undefined {
  return call.name === 'jsonify' ? call.keywords : (call.argument('content') ?? call.argument('data'));
}

/** `res.ok({ … })`, by a method that the application has added. */
function mayBeOwnReply(call: Call): boolean {
  return ON_RESPONSE.test(writtenName(call, call.facts.callee) ?? '') && call.args.some((it) => is(it, 'object'));
}

/** The body is an object in a variable that a function is given too, or that gains keys which are computed. */
function isFilledElsewhere(reply: Call, calls: readonly Call[]): boolean {
  const { file, evaluator, facts } = reply;
  const [body] = facts.args;
  const { name, value } = (typeof body === 'number' && file.code.bindings[body]) || {};
  if (name === undefined || typeof value !== 'object' || value?.kind !== 'object') return false;
  const isGiven = calls.some(
    (call) =>
      !isReply(call) &&
      call.facts.args.includes(body ?? null) &&
      !/log|debug/i.test(writtenName(call, call.facts.callee) ?? ''),
  );
  const text = evaluator.codebase.source.read(file.repo, file.path) ?? '';
  return isGiven || new RegExp(String.raw`\b${escapePattern(name)}(\[[^\]]+\]\s*=(?!=)|\.update\()`).test(text);
}

/** The bodies that a helper such as `success(res, body)` answers with. */
function repliesOfHelper(call: Call): Value[] {
  const { callee } = call;
  const replies = is(callee, 'function')
    ? callsIn(call, callee, call).filter((it) => isReply(it) && !isFailure(it))
    : [];
  return replies.map((it) => unwrapped(it.at(0) ?? keywordBodyOf(it)) ?? UNKNOWN);
}

/** What `JSON.stringify` or `json.dumps` was given. */
export function unwrapped(value: Value | undefined): Value | undefined {
  return callNamed(value, 'stringify', 'dumps')?.at(0) ?? value;
}

function isFailure(call: Call): boolean {
  const statuses = [
    call.at(1),
    option(call.evaluator, call.at(1), 'status'),
    call.argument('status'),
    call.argument('status_code'),
  ];
  const chained = chainOf(call).flatMap((it) => (it.name === 'status' || it.name === 'code' ? [it.at(0)] : []));
  return [...statuses, ...chained].some((it) => typeof it === 'number' && it >= 400);
}

/** Koa's `ctx.body = ...`. */
function assignedBodies({ evaluator }: Tracer, handler: FunctionValue): Value[] {
  const assigned = handler.file.code.bindings.flatMap(({ scope, name, members = [] }) =>
    scope === handler.scope && name === 'ctx' ? members : [],
  );
  return assigned.flatMap(([name, value]) =>
    name === 'body' ? [evaluator.evaluate(value, enter(handler, undefined))] : [],
  );
}

/** FastAPI's `response_model`, and Ninja's `response`. */
function declaredModel(tracer: Tracer, { file, scope, closure }: FunctionValue): ReplyShape | undefined {
  const { evaluator } = tracer;
  const keywords = decoratorCallsOf(tracer, file.scope(scope).decorators, closure).flatMap(
    ({ facts }) => facts.keywords ?? [],
  );
  const written = keywords.find(([key]) => key === 'response_model' || key === 'response')?.[1];
  if (written === undefined) return undefined;
  const type = known(evaluator.evaluate(asType(file, written), closure));
  if (known(evaluator.evaluate(written, closure)) === null) return undefined;
  const whole = shapeOf(evaluator, type);
  const shape = whole.fields.get(ITEM) ?? whole;
  const listed = (setting: string): string[] =>
    plainTextsIn(evaluator.evaluate(keywords.find(([key]) => key === setting)?.[1] ?? null, closure)).map(plainField);
  const [included, excluded] = [listed('response_model_include'), listed('response_model_exclude')];
  for (const name of shape.fields.keys())
    if (excluded.includes(name) || (included.length > 0 && !included.includes(name))) shape.fields.delete(name);
  return whole;
}

/** A model that is written as a value: `list[Order]`, `Page[Order]`, or Ninja's `{200: Order, 404: Error}`. */
function asType(file: CodeFile, model: Expr): Expr {
  if (typeof model !== 'object' || model === null) return { kind: 'instance', of: model };
  if (model.kind === 'object') {
    const successes = model.properties.filter(
      ([status]) => typeof status === 'object' && status?.kind === 'constant' && Number(status.value) < 300,
    );
    return successes.length === 1 ? asType(file, successes[0]?.[1] ?? null) : null;
  }
  if (model.kind !== 'index') return { kind: 'instance', of: model };
  const [generic = '', argument] = [file.lastNameOf(model.object), asType(file, model.key)];
  if (generic === 'Optional') return argument;
  return /^(list|Sequence)$/i.test(generic)
    ? { kind: 'list', item: argument }
    : { kind: 'instance', of: model.object, args: [argument] };
}

/** A procedure's `output` schema strips what it does not name. */
function declaredOutput({ evaluator }: Tracer, handler: FunctionValue): ReplyShape | undefined {
  const builder = enclosingCall(evaluator, enter(handler, undefined));
  const schema =
    builder &&
    chainOf(builder)
      .find(({ name }) => name === 'output')
      ?.at(0);
  const shape = shapeOfSchema(schema);
  return shape.fields.size > 0 ? shape : undefined;
}

/** A view of Django REST framework answers with one object of its serializer, a list of them, or a page. */
function serializedBy(tracer: Tracer, viewId: NodeId): ReplyShape | undefined {
  const { file, evaluator } = tracer;
  const index = file.code.classes.findIndex(({ symbol }) => `${viewId}.`.startsWith(`${file.idOf(symbol)}.`));
  if (index < 0) return undefined;
  const view = evaluator.classAt(evaluator.moduleFrame(file), index);
  const one = shapeOfView(tracer, view);
  const generic = [...(one ? [one, ...listingsOf(tracer, view, listShape(one))] : []), ...ownPagesOf(tracer, view)];
  const verbs = viewId === symbolOf(view) ? PYTHON_VERBS.flatMap((verb) => viewMethod(view, verb, tracer) ?? []) : [];
  const shapes = [...generic, ...verbs.flatMap((id) => replyOf(tracer, id) ?? [])];
  return shapes.length > 0 ? unionOf(shapes) : undefined;
}

/** What the project's own pagination answers with. */
function ownPagesOf(tracer: Tracer, view: ClassValue): ReplyShape[] {
  const pagination = tracer.evaluator.member(view, 'pagination_class');
  const method = is(pagination, 'class') ? viewMethod(pagination, 'get_paginated_response', tracer) : undefined;
  const page = method === undefined ? undefined : replyOf(tracer, method);
  return page ? [page] : [];
}
