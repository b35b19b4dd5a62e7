import { builtValues } from '../frameworks/shared/shapes/built-values';
import { serializedByRoute } from '../frameworks/shared/shapes/json-schemas';
import { replyOf } from '../frameworks/shared/shapes/replies';
import { type ReplyShape, shapeWith } from '../frameworks/shared/shapes/shape';
import { type FileKey, type NodeId, splitFileKey, splitSymbolId } from '../model/ids';
import type { Entry } from '../model/surface';
import { databaseOf } from './database';
import type { Inspector } from './inspector';

/** What a route answers with: what its handler gives, as far as the route's schema lets that through. */
export function replyOfRoute(state: Inspector, route: Entry): ReplyShape | undefined {
  const given = replyIn(state, route.handler);
  const written = route.framework === 'fastify' ? serializedByRoute(state.callsAt(route)) : undefined;
  return written && given ? commonTo(written, given) : (written ?? given);
}

function commonTo(written: ReplyShape, given: ReplyShape): ReplyShape {
  const fields = [...written.fields].flatMap(([name, inner]): [string, ReplyShape][] => {
    const own = given.fields.get(name);
    if (own) return [[name, commonTo(inner, own)]];
    return given.unknownParts > 0 || given.fields.size === 0 ? [[name, inner]] : [];
  });
  return written.unknownParts > 0 && written.fields.size === 0 ? given : shapeWith(fields, written.unknownParts);
}

/** What a handler answers with in one state. Undefined where its code is not at hand. */
export function replyIn(state: Inspector, handler: NodeId | undefined): ReplyShape | undefined {
  const key = splitSymbolId(handler ?? '')?.key;
  if (handler === undefined || key === undefined) return undefined;
  const completed = (shape: ReplyShape): ReplyShape => withColumns(state, key, shape);
  const tracer = state.tracerKnowing(key, [builtValues(completed)]);
  const reply = tracer && replyOf(tracer, handler);
  return reply && completed(reply);
}

/** A whole row has a field for each column of its table. */
export function withColumns(state: Inspector, key: FileKey, shape: ReplyShape): ReplyShape {
  const { fields, rowsOf = [] } = shape;
  const { repo, path } = splitFileKey(key);
  const columns = rowsOf.flatMap(({ ref, except = [] }) => {
    const { catalog } = databaseOf(state);
    const all = catalog.find(ref, repo, path).flatMap((table) => table.columns);
    const names = all.map((it) => catalog.fields.get(it) ?? it.name).filter((name) => !except.includes(name));
    return names.map((name): [string, ReplyShape] => [name, shapeWith([], 1)]);
  });
  const inner = Array.from(fields, ([name, shape]): [string, ReplyShape] => [name, withColumns(state, key, shape)]);
  return { ...shape, fields: shapeWith([...columns, ...inner]).fields };
}
