import { MODULE_SYMBOL } from '../../model/ids';
import type { Value } from '../api';
import type { Framework } from '../framework';
import { passesRequestOn } from '../shared/held-code';
import type { Ref } from '../shared/tables/findings';
import { exportedHandler } from '../shared/routing/exported-handlers';
import { tablesOfAdapter, tablesOfAuthJs } from './auth-js';
import { readClientCall, readServerCall, tablesOfBetterAuth, tablesSetUpBy } from './better-auth';
import { addUses } from './models';

const ROUTE_FILE = /(^|\/)api\/(.*\/)?\[/;

/** Auth.js and Better Auth keep their rows in the project's database, and no query of the project's names them. */
export const signIn: Framework = {
  name: 'sign-in libraries',
  language: 'javascript',
  packages: ['better-auth', 'next-auth', /^@(auth|next-auth)\//],

  onFile(tracer) {
    for (const name of ROUTE_FILE.test(tracer.file.path) ? ['GET', 'POST', 'default'] : []) {
      const exported = exportedHandler(tracer, name);
      if (!exported?.handler) continue;
      const { value, at, handler } = exported;
      addUses(tracer, { ...at, from: handler }, 'writes', tablesOfHandler(value));
    }
  },

  onCall(call, tracer) {
    if (call.depth > 0) return;
    const tables = [...tablesOfAdapter(call), ...tablesSetUpBy(call)];
    // The settings are named wherever a session is read, which would put these writes on every trace.
    const site = { ...tracer.siteOf(call), from: call.file.idOf(MODULE_SYMBOL) };
    for (const access of ['reads', 'writes'] as const) addUses(tracer, site, access, tables);
    if (passesRequestOn(call)) addUses(tracer, tracer.siteOf(call), 'writes', tablesOfHandler(call.callee));
    readServerCall(call, tracer);
    readClientCall(call, tracer);
  },
};

function tablesOfHandler(handler: Value): Ref[] {
  return [...tablesOfAuthJs(handler), ...tablesOfBetterAuth(handler)];
}
