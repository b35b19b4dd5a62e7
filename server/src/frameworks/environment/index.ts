import type { Expr } from '../../model/code-facts';
import { type Call, type FunctionValue, is, isEnvironment, known, type Site, type Tracer } from '../api';
import type { Framework } from '../framework';
import { callsIn } from '../shared/functions';
import { writtenName } from '../shared/routing/handlers';
import { plainTextsIn } from '../shared/values';
import { addVariable } from '../shared/variables';
import { variablesOfLibrary } from './libraries';
import { readSettingsClass, readSettingsUses } from './settings-classes';

const VARIABLE = /^[A-Z][A-Z\d_]+$/;
/** `env('PORT')`, `env.int('PORT')`, `configService.get('PORT')`. */
const HELPER =
  /(^|[._]|get|read|required?)_?(env(iron(ment)?)?(_?var\w*)?|config(Service)?)(\.\w+|_\w+|[A-Z]\w*)?$|\.getOrThrow$/i;

/** The readers of environment variables. One that goes through a helper which is only named so is a guess. */
export const environment: Framework = {
  name: 'environment',
  language: 'any',
  onClass: readSettingsClass,

  onFile(tracer) {
    const { file, evaluator } = tracer;
    const siteAt = (line: number, owner: string): Site => ({ ...tracer.locate(file, line), from: file.idOf(owner) });
    for (const { name, owner, line, isGuess } of file.code.variables ?? [])
      addVariable(tracer, name, siteAt(line, owner), isGuess);
    for (const { value, scope, line, owner = file.scope(scope).owner } of file.code.variableKeys ?? []) {
      const names = plainTextsIn(evaluator.evaluate(value, evaluator.moduleFrame(file).frameOf(scope)));
      for (const name of names) addVariable(tracer, name, siteAt(line, owner));
    }
    readSettingsUses(tracer);
  },

  onCall(call, tracer) {
    if (call.depth > 0) return;
    const [first] = call.facts.args;
    const add = (names: string[], isGuess?: true): void => {
      for (const name of names.filter((it) => VARIABLE.test(it)))
        addVariable(tracer, name, tracer.siteOf(call), isGuess);
    };
    add(variablesOfLibrary(call));
    // Click's and Typer's options name theirs.
    if (call.facts.keywords?.some(([key]) => key === 'envvar')) add(plainTextsIn(call.argument('envvar')));
    if (/^(getenv|get|pop|setdefault)$/.test(call.name ?? '') && readsDirectly(call))
      return add(plainTextsIn(call.argument('key', 0)));
    if (typeof first !== 'string' || !VARIABLE.test(first)) return;
    if (readsDirectly(call) || (is(call.callee, 'function') && readsByParameter(tracer, call.callee))) add([first]);
    else if (HELPER.test(writtenName(call, call.facts.callee) ?? '')) add([first], true);
  },
};

function readsDirectly(call: Call): boolean {
  const callee = known(call.callee);
  return (
    isEnvironment(call.receiver) || (is(callee, 'external') && callee.package === 'os' && callee.name === 'getenv')
  );
}

/** Whether a function looks its first parameter up in the environment. */
function readsByParameter(tracer: Tracer, helper: FunctionValue): boolean {
  const { file, scope } = helper;
  const isParameter = (key: Expr | undefined): boolean => {
    const value = typeof key === 'number' ? file.code.bindings[key]?.value : undefined;
    return typeof value === 'object' && value?.kind === 'parameter' && value.scope === scope && value.index === 0;
  };
  return (
    (file.code.variableKeys ?? []).some(({ value }) => isParameter(value)) ||
    callsIn(tracer, helper).some((it) => isParameter(it.facts.args[0]) && readsDirectly(it))
  );
}
