import { is, keysOf } from '../api';
import type { Framework } from '../framework';
import { addEntry } from '../shared/entries/findings';
import { noteDeclaration } from '../shared/gaps';
import { frameworkOfRules } from '../shared/rules/observer';
import { handlerOrOwner } from '../shared/rules/rule-values';
import { option } from '../shared/values';

const PACKAGE = 'graphile-worker';

const tasks: Framework = {
  name: PACKAGE,
  language: 'javascript',
  packages: [PACKAGE],

  onCall(call, tracer) {
    const { evaluator } = call;
    if (!/^run(Once)?$/.test(call.name ?? '') || !is(call.callee, 'external') || call.callee.package !== PACKAGE)
      return;
    const list = option(evaluator, call.at(0), 'taskList') ?? null;
    const names = keysOf(evaluator, list);
    noteDeclaration(tracer, call, 'job', names.length > 0);
    for (const name of names) {
      const handling = handlerOrOwner(evaluator.member(list, name));
      addEntry(tracer, call, { entry: 'job', name, framework: PACKAGE, ...handling });
    }
  },
};

const senders = frameworkOfRules({ name: `${PACKAGE} senders`, language: 'javascript' }, [
  { call: `${PACKAGE}#addJob`, sends: { kind: 'job', name: '$1' } },
  { call: `${PACKAGE}#addJobAdhoc`, sends: { kind: 'job', name: '$2' } },
  { call: `${PACKAGE}#quickAddJob`, sends: { kind: 'job', name: '$2' } },
]);

export const graphileWorker: Framework[] = [tasks, senders];
