import type { Expr } from '../../model/code-facts';
import { type Call, type CodeFile, type FunctionValue, is, type Tracer } from '../api';
import { isInheritedBy, scopesWithin } from '../shared/functions';
import { objectOf } from '../shared/tables/reading/chains';
import { classesOf } from '../shared/tables/reading/classes';

export const SENDER =
  /^[_$]?(get|post|put|patch|delete|del|query|update|send|call|api|http|ajax|axios)$|request|fetch|^(api|http)[A-Z_]/i;
/** A setting of such a name says where the server is, and leaves the request where its path is written. */
const NAMES_SERVER = /^_?((base|api|server|root|backend)_?(url|uri)|origin|host\w*)$/i;
const MAX_ALIASES = 3;

/**
 * Whether a call runs a generic client that was told its resource earlier: by a subclass, by its constructor or by the
 * factory that made it. `users.create()` then names the URL, although it is given none.
 */
export function isConfiguredSender(call: Call, tracer: Tracer): boolean {
  const { callee, receiver } = call;
  if (!is(callee, 'function')) return false;
  const isInherited = classesOf(receiver).some((it) => isInheritedBy(it, callee));
  const isMade = callee.closure.args !== undefined || (is(receiver, 'instance') && receiver.creation !== undefined);
  if (!isInherited && !isMade) return false;
  const urls = tracer.remember(`urls ${callee.file.key} ${callee.scope}`, () => urlsWrittenIn(callee));
  return urls.some((parts) =>
    parts.some((part, at) => {
      const setting = settingIn(callee, part);
      if (setting === undefined || NAMES_SERVER.test(setting)) return false;
      return isInherited || at > 0 || !parts.some((it) => typeof it === 'string' && /^\/\w/.test(it));
    }),
  );
}

/** The parts of each first argument that a sender is given. */
function urlsWrittenIn({ file, scope }: FunctionValue): Expr[][] {
  const calls = scopesWithin(file, scope).flatMap((it) =>
    file.scope(it).calls.flatMap((at) => file.code.calls[at] ?? []),
  );
  return calls
    .filter(({ callee }) => SENDER.test(file.lastNameOf(callee) ?? ''))
    .map(({ args: [first = null] }) => {
      const given = writtenAs(file, first);
      const field =
        typeof given === 'object' && given?.kind === 'object'
          ? given.properties.find(([key]) => key === 'url')
          : undefined;
      const url = field ? writtenAs(file, field[1]) : given;
      return typeof url === 'object' && url?.kind === 'template' ? url.parts.filter((it) => it !== '') : [url];
    });
}

/** Through local variables, up to a parameter. */
function writtenAs(file: CodeFile, expr: Expr, aliases = 0): Expr {
  const value = typeof expr === 'number' ? file.code.bindings[expr]?.value : undefined;
  const isAlias = value !== undefined && !(typeof value === 'object' && value?.kind === 'parameter');
  return isAlias && aliases < MAX_ALIASES ? writtenAs(file, value, aliases + 1) : expr;
}

/** The name of the member of `this`, or of the outer function's parameter, that a part of a URL comes from. */
function settingIn({ file, scope }: FunctionValue, part: Expr): string | undefined {
  const written = writtenAs(file, part);
  const named = file.withoutCall(written);
  let root = named;
  while (objectOf(root) !== undefined) root = objectOf(root);
  const origin = file.boundTo(root);
  if (typeof origin !== 'object' || origin === null) return undefined;
  const isOuterParameter = origin.kind === 'parameter' && !scopesWithin(file, scope).includes(origin.scope);
  return origin.kind === 'this' || isOuterParameter ? file.lastNameOf(named) : undefined;
}
