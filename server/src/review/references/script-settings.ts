import { plainText } from '../../graph/evaluator/text';
import { is, known, type Value } from '../../graph/evaluator/values';
import type { FileKey } from '../../model/ids';
import type { Inspector } from '../inspector';

const MAX_NESTING = 5;

/** Where NestJS's `ConfigService` and node-config get their settings from. */
export const SETTINGS_SCRIPT = /(^|\/)config\/[^/]+\.[cm]?[jt]s$|(^|[/.])config(uration)?\.ts$/;

/** The dotted paths of what such a script exports, or hands to `registerAs`. Undefined where it is no script. */
export function settingsIn(state: Inspector, key: FileKey): string[] | undefined {
  const { file, evaluator } = state.tracer(key) ?? {};
  if (!file || !evaluator) return undefined;
  const pathsIn = (value: Value, prefix: string, depth = 0): string[] => {
    const settings = known(is(value, 'function') && depth === 0 ? evaluator.invoke(value) : value);
    const names = is(settings, 'object') && depth < MAX_NESTING ? evaluator.keys(settings) : [];
    return names.flatMap((name) => [
      prefix + name,
      ...pathsIn(evaluator.member(settings, name), `${prefix}${name}.`, depth + 1),
    ]);
  };
  const calls = file.scope(0).calls.map((index) => evaluator.callAt(evaluator.moduleFrame(file), index));
  const registered = calls.flatMap((call) => {
    const name = call.name === 'registerAs' ? plainText(call.at(0)) : undefined;
    return name === undefined ? [] : [name, ...pathsIn(call.at(1) ?? null, `${name}.`)];
  });
  return [...registered, ...pathsIn(evaluator.member({ kind: 'module', file }, 'default'), '')];
}
