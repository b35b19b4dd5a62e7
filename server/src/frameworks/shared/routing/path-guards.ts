import { type Call, is, plainText, type Tracer } from '../../api';
import { guardsWritten } from '../guards/layers';
import type { MiddlewareFinding } from './findings';
import { middlewareNames, writtenName } from './handlers';
import { type NodeRouter, pathsAt } from './node-routers';
import { passesOn } from './own-middleware';
import { httpMethod } from './routers';

export const WILDCARD = /(\*|\{\w+\*\})$/;

/** `app.all('/admin/*', requireAdmin)` serves nothing itself. The path is the argument at `position`. */
export function onlyGuards(call: Call, position: number, tracer: Tracer): boolean {
  const paths = pathsAt(call, position);
  // A package's guard may also answer, as Passport's do.
  const isOwnForAll = call.name === 'all' && is(call.at(call.count - 1), 'function');
  return paths.length > 0 && (isOwnForAll || paths.every((it) => WILDCARD.test(it))) && endsInGuard(call, tracer);
}

export function endsInGuard(call: Call, tracer: Tracer): boolean {
  if (/handler|proxy/i.test(writtenName(call, call.facts.args.at(-1)) ?? '')) return false;
  const last = call.at(call.count - 1);
  const mayPassOn = !is(last, 'function') || passesOn(tracer, last);
  return mayPassOn && guardsWritten(tracer, call.facts.args.slice(-1), call.frame).length > 0;
}

export function addGuardsFor(call: Call, position: number, verbs: string[], router: NodeRouter, tracer: Tracer): void {
  // For Express, `/pages/*` does not take in `/pages`.
  const needsMore = router.framework === 'express' && /[^/]\/\*\w*$/.test(plainText(call.at(position)) ?? '');
  for (const method of verbs.map(httpMethod)) {
    for (const path of pathsAt(call, position)) {
      tracer.emit<MiddlewareFinding>({
        kind: 'middleware',
        router: router.id,
        prefix: `${router.base}/${path.replace(WILDCARD, needsMore ? '{rest}' : '')}`,
        isExact: !WILDCARD.test(path) || undefined,
        method: method === 'ANY' ? undefined : method,
        names: middlewareNames(call, position + 1, call.count),
        guards: guardsWritten(tracer, call.facts.args.slice(position + 1), call.frame),
        at: tracer.locate(call.file, call.facts.line),
      });
    }
  }
}
