import { type Call, is, isEnvironment, known } from '../api';
import type { Framework } from '../framework';
import { writtenName } from '../shared/routing/handlers';
import type { VariableFinding } from '../shared/variables';

const VARIABLE = /^[A-Z][A-Z\d_]+$/;
/** `env('PORT')`, `env.int('PORT')`, `configService.get('PORT')`. */
const HELPER = /(^|[._]|get|read|required?)_?(env(iron(ment)?)?(_?var\w*)?|config(Service)?)(\.\w+|_\w+|[A-Z]\w*)?$/i;

/** The readers of environment variables. One that goes through a helper is a guess. */
export const environment: Framework = {
  name: 'environment',
  language: 'any',

  onFile(tracer) {
    const { file } = tracer;
    for (const { name, owner, line, isGuess } of file.code.variables ?? [])
      tracer.emit<VariableFinding>({
        kind: 'variable',
        name,
        at: { ...tracer.locate(file, line), from: file.idOf(owner) },
        isGuess,
      });
  },

  onCall(call, tracer) {
    const [name] = call.facts.args;
    if (typeof name !== 'string' || call.depth > 0 || !VARIABLE.test(name)) return;
    const isDirect = readsDirectly(call);
    if (isDirect || HELPER.test(writtenName(call, call.facts.callee) ?? ''))
      tracer.emit<VariableFinding>({
        kind: 'variable',
        name,
        at: tracer.siteOf(call),
        isGuess: !isDirect || undefined,
      });
  },
};

function readsDirectly(call: Call): boolean {
  const callee = known(call.callee);
  return (
    isEnvironment(call.receiver) || (is(callee, 'external') && callee.package === 'os' && callee.name === 'getenv')
  );
}
