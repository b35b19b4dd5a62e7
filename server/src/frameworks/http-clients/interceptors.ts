import type { Expr } from '../../model/code-facts';
import { dependsOn } from '../../model/dependencies';
import {
  type Call,
  choice,
  enter,
  type ExternalValue,
  type Frame,
  is,
  joinTexts,
  plainText,
  stepsOf,
  textsOf,
  type Value,
} from '../api';
import type { Request } from '../shared/requests/findings';
import { firstCallOf } from '../shared/values';

/** A request as the interceptors leave it that are added where its axios instance is made. */
export function intercepted(request: Request, callee: ExternalValue): Request {
  const creation = callee.package === 'axios' ? firstCallOf(callee) : undefined;
  let { url, base } = request;
  for (const [field, expr, frame] of creation ? assignmentsFor(creation) : []) {
    if (field === 'baseURL') base = creation?.evaluator.evaluate(expr, frame);
    else if (field === 'url' && creation) url = rewritten(url, expr, frame, creation) ?? url;
  }
  return { ...request, url, base };
}

/** What each interceptor assigns to the members of its parameter, or puts in the copy that it returns. */
function assignmentsFor(creation: Call): [field: string, value: Expr, frame: Frame][] {
  const { evaluator, file, frame } = creation;
  evaluator.dependOn(dependsOn.layout(file.key));
  if (!file.code.calls.some(({ callee }) => file.lastNameOf(callee) === 'use')) return [];
  return file.code.calls.flatMap((_, index) => {
    const call = evaluator.callAt(frame, index);
    const callee = call.name === 'use' ? call.callee : undefined;
    const isOwn =
      is(callee, 'external') &&
      callee.path.endsWith('.request.use') &&
      stepsOf(callee).some((it) => it.call === creation);
    const interceptor = isOwn ? call.at(0) : undefined;
    if (!is(interceptor, 'function')) return [];
    const { name } = interceptor.file.scope(interceptor.scope).parameters[0] ?? {};
    const config = interceptor.file.code.bindings.find((it) => it.scope === interceptor.scope && it.name === name);
    const copies = interceptor.file
      .scope(interceptor.scope)
      .returns.flatMap(({ value }) => (typeof value === 'object' && value?.kind === 'object' ? value.properties : []));
    return [...(config?.members ?? []), ...copies].flatMap(([field, value]): [string, Expr, Frame][] =>
      typeof field === 'string' ? [[field, value, enter(interceptor, undefined)]] : [],
    );
  });
}

/** `config.url.replace(a, b)`, or a text built around `config.url`. */
function rewritten(url: Value | undefined, expr: Expr, frame: Frame, { evaluator }: Call): Value | undefined {
  const isUrl = (it: Expr): boolean => typeof it === 'object' && it?.kind === 'member' && it.name === 'url';
  if (typeof expr !== 'object' || expr === null) return undefined;
  if (expr.kind === 'template')
    return choice(joinTexts(expr.parts.map((it) => (isUrl(it) ? (url ?? null) : evaluator.evaluate(it, frame)))));
  const call = expr.kind === 'call' ? evaluator.callAt(frame, expr.index) : undefined;
  const old = call?.name === 'replace' ? plainText(call.at(0)) : undefined;
  const [replacement = ''] = textsOf(call?.at(1));
  return old === undefined ? undefined : choice(textsOf(url).map((it) => it.replace(old, () => replacement)));
}
