import {
  type ClassValue,
  classMember,
  declaredMember,
  type Evaluator,
  is,
  known,
  plainText,
  type Tracer,
} from '../api';
import { isSettings } from '../shared/python-classes';
import { writtenName } from '../shared/routing/handlers';
import { callNamed, option } from '../shared/values';
import { addVariable } from '../shared/variables';

/** Each field of one of Pydantic's settings classes reads a variable. */
export function readSettingsClass(settings: ClassValue, tracer: Tracer): void {
  const { file, facts } = settings;
  if (facts.extends.length === 0 || !isSettings(tracer.evaluator, settings)) return;
  for (const { name, line, symbol } of facts.members) {
    const variable = variableOf(tracer.evaluator, settings, name);
    if (variable && symbol) addVariable(tracer, variable, { ...tracer.locate(file, line), from: file.idOf(symbol) });
  }
}

/** `settings.SMTP_HOST`. */
export function readSettingsUses(tracer: Tracer): void {
  const { file, evaluator } = tracer;
  if (!file.semantics.sharesClassMembers) return;
  for (const { value, scope, line, owner = file.scope(scope).owner } of [
    ...(file.code.reads ?? []),
    ...file.code.references,
  ]) {
    if (typeof value !== 'object' || value?.kind !== 'member') continue;
    if (!/(settings|config)$/i.test(writtenName(tracer, value.object) ?? '')) continue;
    const holder = known(evaluator.evaluate(value.object, evaluator.moduleFrame(file).frameOf(scope)));
    const variable =
      is(holder, 'instance') && isSettings(evaluator, holder.class) && variableOf(evaluator, holder.class, value.name);
    if (variable) addVariable(tracer, variable, { ...tracer.locate(file, line), from: file.idOf(owner) });
  }
}

/** An alias stands for the whole name. Letter case plays no part, and variables are mostly set in capitals. */
function variableOf(evaluator: Evaluator, settings: ClassValue, name: string): string | undefined {
  const { member, layer } = declaredMember(evaluator, settings, name) ?? {};
  if (!layer || member?.kind !== 'field' || member.typeText === undefined || /^(_|model_config$)/.test(name))
    return undefined;
  if (member.typeText.includes('ClassVar')) return undefined;
  const field = callNamed(evaluator.evaluate(member.value ?? null, layer.frame), 'Field');
  const alias = ['validation_alias', 'alias', 'env'].map((key) => plainText(field?.argument(key))).find(Boolean);
  const options = classMember(evaluator, settings, 'model_config');
  const prefix =
    callNamed(options, 'SettingsConfigDict')?.argument('env_prefix') ??
    option(evaluator, options, 'env_prefix') ??
    option(evaluator, classMember(evaluator, settings, 'Config'), 'env_prefix');
  return (alias ?? (plainText(prefix) ?? '') + name).toUpperCase();
}
