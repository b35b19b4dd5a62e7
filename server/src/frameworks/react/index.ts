import { dependsOn } from '../../model/dependencies';
import type { NodeId } from '../../model/ids';
import {
  type Call,
  callBack,
  choice,
  declaredMember,
  type Evaluator,
  is,
  known,
  objectOf,
  symbolOf,
  type Tracer,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addHandedCall } from '../injection/handed-objects';
import { option } from '../shared/values';

/** The hooks that hand a value back. Preact and Solid have the same, so any package will do. */
export const react: Framework = {
  name: 'react',
  language: 'javascript',
  onElement: linkProvided,
  libraryResult(call, { name, package: from }) {
    if (name === 'useMemo') return callBack(call, call.at(0), []);
    if (name === 'useRef' && is(call.at(0), 'external')) return objectOf([['current', call.at(0) ?? UNKNOWN]]);
    return name === 'useContext' || (name === 'use' && from === 'react') ? contextValue(call) : undefined;
  },
};

/** `useContext(context)` gives what `createContext<T>(initial)` declared, or else what a provider beside it hands down. */
function contextValue(call: Call): Value | undefined {
  const context = call.at(0);
  const made = is(context, 'external') ? context.call : undefined;
  if (!made || (call.name === 'use' && made.name !== 'createContext')) return undefined;
  return declaredBy(made) ?? holding(providedValue(made));
}

function declaredBy(made: Call): Value | undefined {
  const declared = holding(made.typeArgs[0] ?? made.at(0));
  return is(declared, 'object') && declared.keys().length === 0 ? undefined : declared;
}

function holding(given: Value | undefined): Value | undefined {
  const value = known(given ?? null);
  return is(value, 'instance') || is(value, 'object') || is(value, 'external') || isWrapper(value) ? value : undefined;
}

/** A function that makes no call, such as `() => {}`, only stands in until a provider gives the real one. */
function isWrapper(value: Value): boolean {
  return is(value, 'function') && value.file.scope(value.scope).calls.length > 0;
}

/** The `createContext` call that an element is a provider of. */
function contextOf({ callee }: Call): Call | undefined {
  const made = is(callee, 'external') ? (callee.call ?? callee.parent?.call) : undefined;
  return made?.name === 'createContext' ? made : undefined;
}

/** Consumers call what the context declares, and that leads on to the functions which a provider gives. */
function linkProvided(element: Call, tracer: Tracer): void {
  const { evaluator } = tracer;
  const made = element.depth === 0 ? contextOf(element) : undefined;
  const declared = made && declaredBy(made);
  const provided = declared && known(option(evaluator, element.at(0), 'value') ?? null);
  if (!declared || !is(provided, 'object')) return;
  for (const name of provided.keys()) {
    const to = symbolOf(known(provided.get(name) ?? null));
    const from = to && memberSymbol(evaluator, declared, name);
    if (from && to && from !== to) addHandedCall(tracer, { ...tracer.siteOf(element), from }, to);
  }
}

function memberSymbol(evaluator: Evaluator, holder: Value, name: string): NodeId | undefined {
  if (!is(holder, 'instance')) return symbolOf(known(evaluator.member(holder, name)));
  const found = declaredMember(evaluator, holder, name);
  return found?.member.symbol === undefined ? undefined : found.layer.class.file.idOf(found.member.symbol);
}

function providedValue(made: Call): Value {
  const { evaluator, file } = made;
  evaluator.dependOn(dependsOn.layout(file.key));
  const providers = file.code.calls
    .flatMap(({ form, args }, index) => (form === 'jsx' && args.length > 0 ? evaluator.callAt(made.frame, index) : []))
    .filter((it) => contextOf(it) === made);
  return choice(providers.map((it) => option(evaluator, it.at(0), 'value') ?? UNKNOWN));
}
