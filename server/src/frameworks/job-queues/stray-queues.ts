import { UNKNOWN_FRAMEWORK } from '../../model/surface';
import { type Call, is, plainText } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSend } from '../shared/entries/findings';
import { noteDeclaration } from '../shared/gaps';
import { handlerOf } from '../shared/routing/handlers';
import { externalsOf } from '../shared/tables/reading/values';

const IS_QUEUE = /Queue(\(\)|<>)?\.(process|add)$/;
/** Those that have rules, and the runtime. */
const READ_ELSEWHERE = /^(|.*bull.*|bee-queue|kue)$/;

/** A queue with Bull's methods, from a package that is not known: mostly a company's own wrapper around Bull. */
export const strayQueues: Framework = {
  name: 'stray queues',
  language: 'javascript',

  onCall(call, tracer) {
    if (call.depth > 0 || (call.name !== 'process' && call.name !== 'add')) return;
    const methods = externalsOf(call.callee).filter((it) => IS_QUEUE.test(it.path) && !READ_ELSEWHERE.test(it.package));
    if (methods.length === 0) return;
    const name = methods.map(({ parent }) => nameGivenTo(parent?.call)).find(Boolean);
    const job = name === undefined ? undefined : ({ entry: 'job', name, isGuess: true } as const);
    const work = call.at(call.count - 1);
    if (call.name === 'add') {
      if (job) addSend(tracer, call, { ...job, needsMatch: true });
    } else if (is(work, 'function')) {
      noteDeclaration(tracer, call, 'job', job !== undefined);
      if (job) addEntry(tracer, call, { ...job, framework: UNKNOWN_FRAMEWORK, handler: handlerOf(work) });
    }
  },
};

/** The name may be a constant of the same package, whose value is not seen. */
function nameGivenTo(maker: Call | undefined): string | undefined {
  return plainText(maker?.at(0)) ?? externalsOf(maker?.at(0))[0]?.name;
}
