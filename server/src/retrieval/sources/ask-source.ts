import { messageOf } from '../../model/errors';
import { unlessAborted } from '../../platform/abort';
import { CorruptIndexError } from '../../store/working-index/errors';
import { redactSecrets } from '../../text/redact';
import { clip } from '../../text/shorten';
import type { SourceReport } from '../answer/answer';
import type { ContextRequest } from '../framework';
import type { Hit, Search, Source } from './source';

export const TIME_LIMIT_MS = 5000;
const MAX_MESSAGE = 240;

export interface Outcome {
  report: SourceReport;
  findings: Hit[];
}

export type Question = Omit<ContextRequest, 'signal'> & { signal?: AbortSignal; timeLimitMs: number };

/** Whatever a source does, the answer goes on without it and says so. Only damage to our own index is passed on. */
export async function askSource(source: Source, search: Search, question: Question): Promise<Outcome> {
  const { timeLimitMs, signal: cancelled, ...request } = question;
  const outcome = (status: SourceReport['status'], findings: Hit[], problem?: string): Outcome => {
    const message = problem && clip(redactSecrets(problem), MAX_MESSAGE);
    return { report: { name: source.name, status, message }, findings };
  };
  const limit = new AbortController();
  const { signal } = limit;
  const timer = setTimeout(() => limit.abort(), timeLimitMs);
  // Not `AbortSignal.any`: Node would keep that signal, and this state of the index, if a source left a listener on it.
  const cancel = (): void => limit.abort(cancelled?.reason);
  cancelled?.addEventListener('abort', cancel);
  try {
    cancelled?.throwIfAborted();
    const asked = (async () => source.ask(search, { ...request, signal }))();
    const reply = await unlessAborted(asked, signal);
    if (!reply) return outcome('unavailable', []);
    return outcome(reply.fellBack ? 'fell-back' : 'served', reply.findings, reply.fellBack);
  } catch (error) {
    cancelled?.throwIfAborted();
    if (error instanceof CorruptIndexError) throw error;
    if (signal.aborted) return outcome('timed-out', [], `It gave no answer in ${timeLimitMs / 1000} s.`);
    return outcome('failed', [], messageOf(error));
  } finally {
    clearTimeout(timer);
    cancelled?.removeEventListener('abort', cancel);
  }
}
