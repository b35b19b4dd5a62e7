import type { Guard } from '../../../model/surface';
import { is, known, type Tracer, type Value } from '../../api';
import { builderCalls, proceduresOf } from '../routing/procedures';
import { firstCallOf, option } from '../values';
import { guardsOfHandler } from './judge';

/** UploadThing serves all kinds of upload by one `POST`, which is guarded if the middleware of each kind refuses. */
export function guardsOfUploads(tracer: Tracer, handler: Value): Guard[] {
  if (!is(handler, 'external') || handler.package !== 'uploadthing' || handler.name === 'GET') return [];
  const { evaluator } = tracer;
  const router = option(evaluator, firstCallOf(handler, /RouteHandler$/)?.at(0), 'router');
  const byKind = proceduresOf(evaluator, router).map(([, upload]) => {
    const middleware = known(builderCalls(upload, 'middleware')[0]?.at(0) ?? null);
    return is(middleware, 'function') ? guardsOfHandler(tracer, middleware) : [];
  });
  const isOneOpen = byKind.some((guards) => guards.length === 0);
  return byKind.flat().map((guard) => (isOneOpen ? { ...guard, isUnlisted: true } : guard));
}
