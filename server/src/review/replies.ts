import { mappedRows, replyOf } from '../frameworks/shared/shapes/replies';
import type { ReplyShape } from '../frameworks/shared/shapes/shape';
import { type NodeId, splitSymbolId } from '../model/ids';
import type { Inspector } from './inspector';

/** What a handler answers with in one state. Undefined where its code is not at hand. */
export function replyIn(state: Inspector, handler: NodeId | undefined): ReplyShape | undefined {
  const key = handler && splitSymbolId(handler)?.key;
  const tracer = key && state.tracerKnowing(key, [mappedRows]);
  return tracer ? replyOf(tracer, handler) : undefined;
}
