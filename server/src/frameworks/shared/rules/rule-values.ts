import type { NodeId } from '../../../model/ids';
import {
  arrayOf,
  type Call,
  choice,
  is,
  itemsOf,
  joinTexts,
  known,
  moduleAtPath,
  optionsOf,
  stepsOf,
  type Value,
} from '../../api';
import { handlerAt, handlerOf } from '../routing/handlers';

const REFERENCE = /\$(\d+|[A-Za-z_]\w*)((?:\.[\w$]+)*)/g;

/** What a rule's value, such as `$2` or `/api$1.url`, comes to in one call. Undefined where the call does not give it. */
export function valueOf(template: string | undefined, call: Call): Value | undefined {
  if (template === undefined) return undefined;
  const parts: (Value | undefined)[] = [];
  let end = 0;
  for (const { 0: whole, 1: name = '', 2: fields = '', index } of template.matchAll(REFERENCE)) {
    parts.push(template.slice(end, index), ...withFields(argumentOf(name, call), fields, call));
    end = index + whole.length;
  }
  const given = [...parts, template.slice(end)].filter((part) => part !== '');
  if (given.length === 1) return given[0];
  return given.every((part) => part !== undefined) ? choice(joinTexts(given)) : undefined;
}

/** After a text, a dot is only a dot: `$1.json`. */
function withFields(value: Value | undefined, fields: string, call: Call): (Value | undefined)[] {
  const [, name, rest = ''] = /^\.([^.]+)(.*)$/.exec(fields) ?? [];
  if (name === undefined || value === undefined) return [value];
  if (typeof value === 'string') return [value, fields];
  if (is(value, 'array')) return [arrayOf(itemsOf(value).flatMap((it) => withFields(it, fields, call)[0] ?? []))];
  return withFields(call.evaluator.member(value, name) ?? undefined, rest, call);
}

function argumentOf(name: string, call: Call): Value | undefined {
  if (name === 'receiver') return creationOf(call)?.at(0);
  if (name === 'last') return call.at(call.count - 1) ?? undefined;
  const callee = known(call.callee);
  const parameters = is(callee, 'function') ? callee.file.scope(callee.scope).parameters.map((it) => it.name) : [];
  // Python may pass an argument either way.
  const position = /^\d/.test(name) ? Number(name) - 1 : parameters.indexOf(name);
  return call.argument(parameters[position] ?? name, position) ?? undefined;
}

function creationOf({ receiver }: Call): Call | undefined {
  // A stand-in may take the place of a library's object, as where no broker is configured.
  const object =
    optionsOf(receiver ?? null).find((it) => is(it, 'external') && it.package !== '') ?? known(receiver ?? null);
  if (is(object, 'instance')) return object.creation;
  return is(object, 'external') ? stepsOf(object).findLast(({ call }) => call)?.call : undefined;
}

/** The symbol that a rule's `handler` names. For a function written in place that is no symbol, its owner is a guess. */
export function handlerNamedBy(template: string | undefined, call: Call): { handler?: NodeId; isGuess?: true } {
  const reference = template === '$last' ? `$${countWithoutOptions(call)}` : template;
  const position = Number(/^\$(\d+)$/.exec(reference ?? '')?.[1]) - 1;
  const declared = position < call.facts.args.length ? handlerAt(call, position) : undefined;
  return declared ? { handler: declared } : handlerOrOwner(exportedBy(valueOf(reference, call), call));
}

/** A processor that runs in a process of its own is given by its file's path. */
function exportedBy(given: Value | undefined, call: Call): Value | undefined {
  const module = moduleAtPath(call, given);
  return module ? call.evaluator.member(module, 'default') : given;
}

/** Options may follow the handler. */
function countWithoutOptions(call: Call): number {
  const endsInOptions = is(call.at(call.count - 1), 'object') && is(call.at(call.count - 2), 'function');
  return endsInOptions ? call.count - 1 : call.count;
}

export function handlerOrOwner(value: Value | undefined): { handler?: NodeId; isGuess?: true } {
  const handler = handlerOf(value);
  const inline = known(value ?? null);
  if (handler || !is(inline, 'function')) return { handler };
  return { handler: inline.file.idOf(inline.file.scope(inline.scope).owner), isGuess: true };
}
