import { type Call, callBack, is, known, UNKNOWN, type Value } from '../api';
import type { Framework } from '../framework';

/** The hooks that hand a value back. Preact and Solid have the same, so any package will do. */
export const react: Framework = {
  name: 'react',
  language: 'javascript',
  libraryResult(call, { name }) {
    if (name === 'useMemo') return callBack(call, call.at(0), []);
    return name === 'useContext' ? contextValue(call) : undefined;
  },
};

/** `useContext(context)` gives what `createContext<T>(initial)` declared. */
function contextValue(call: Call): Value | undefined {
  const context = call.at(0);
  if (!is(context, 'external') || !context.call) return undefined;
  const value = known(context.call.typeArgs[0] ?? context.call.at(0) ?? UNKNOWN);
  return is(value, 'instance') || is(value, 'object') || is(value, 'external') ? value : undefined;
}
