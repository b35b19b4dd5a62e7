import type { Edge } from '../../model/graph';
import type { NodeId } from '../../model/ids';
import { type Call, known, type Site, symbolOf, type Tracer } from '../api';
import { type AssemblyInput, findingsOf } from '../shared/assembly-input';
import type { UseFinding } from '../shared/tables/findings';

/** Django sends these itself, from the methods that match. A queryset's `update` sends none. */
const SENT_BY: Record<string, RegExp> = {
  save: /^a?(save|create|get_or_create|update_or_create)$/,
  delete: /^a?delete$/,
};

interface ReceiverFinding {
  kind: 'model-receiver';
  verb: string;
  model: NodeId;
  handler: NodeId;
}

interface ModelChangeFinding extends Site {
  kind: 'model-change';
  verb: string;
}

export function addModelReceiver(tracer: Tracer, signal: string, registration: Call, handler: NodeId): void {
  const verb = /^(?:pre|post)_(save|delete)$/.exec(signal)?.[1];
  const model = symbolOf(known(registration.argument('sender') ?? null));
  if (verb && model) tracer.emit<ReceiverFinding>({ kind: 'model-receiver', verb, model, handler });
}

export function noteModelChange(tracer: Tracer, call: Call): void {
  const verb = Object.keys(SENT_BY).find((it) => SENT_BY[it]?.test(call.name ?? ''));
  if (verb && call.depth === 0) tracer.emit<ModelChangeFinding>({ kind: 'model-change', verb, ...tracer.siteOf(call) });
}

/** Saving a row runs the receivers of its model. The event itself would join every model to every receiver. */
export function modelSignalEdges(input: AssemblyInput): Edge[] {
  const receivers = findingsOf<ReceiverFinding>(input, 'model-receiver');
  if (receivers.length === 0) return [];
  const siteOf = ({ from, line }: Site): string => `${from} ${line}`;
  const verbs = new Map(findingsOf<ModelChangeFinding>(input, 'model-change').map((it) => [siteOf(it), it.verb]));
  return findingsOf<UseFinding>(input, 'table-use').flatMap((use) => {
    const { from, repo, path, line, ref, via, access } = use;
    const verb = access === 'writes' && !via?.length ? verbs.get(siteOf(use)) : undefined;
    return receivers
      .filter((it) => it.verb === verb && it.model === ref)
      .map(({ handler }): Edge => ({ kind: 'calls', from, to: handler, repo, path, line, certainty: 'inferred' }));
  });
}
