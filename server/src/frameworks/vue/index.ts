import type { Expr } from '../../model/code-facts';
import { type Call, callBack, known, optionsOf, type Value } from '../api';
import type { Framework } from '../framework';

/** The options whose members a component has as its own. */
const HOLDER = /(?:^|\.)(?:methods|computed)\.([\w$]+)$/;

/** In the options API, a template's names and `this.NAME` lead to the component's methods and computed values. */
export const vue: Framework = {
  name: 'vue',
  language: 'javascript',
  packages: ['vue', 'nuxt'],

  libraryMember({ object: { call } }, name) {
    return name === 'value' && call?.name === 'computed' ? computedValue(call) : undefined;
  },

  onFile({ file, links }) {
    if (!file.path.endsWith('.vue')) return;
    const { scopes, calls, references } = file.code;
    const members = new Map(scopes.map(({ owner }) => [HOLDER.exec(owner)?.[1], owner]));
    const uses = [
      ...calls.map((call) => ({ ...call, kind: 'calls' as const, value: call.callee })),
      ...references.map((reference) => ({ ...reference, kind: 'references' as const })),
    ];
    for (const { kind, value, scope, owner = file.scope(scope).owner, line } of uses) {
      const name = memberNamedBy(value, scope);
      const member = name && members.get(name);
      if (member) links.push([kind, owner, file.idOf(member), line, 'static']);
    }
  },
};

/** Only a text is handed on, such as a URL. */
function computedValue(call: Call): Value | undefined {
  const value = known(callBack(call, call.at(0), []));
  return optionsOf(value).every((it) => typeof it === 'string') ? value : undefined;
}

/** A template's code lies in the module's scope. */
function memberNamedBy(expr: Expr, scope: number): string | undefined {
  if (typeof expr !== 'object' || expr === null) return undefined;
  if (expr.kind === 'global') return scope === 0 ? expr.name : undefined;
  const isOfThis = expr.kind === 'member' && typeof expr.object === 'object' && expr.object?.kind === 'this';
  return isOfThis ? expr.name : undefined;
}
