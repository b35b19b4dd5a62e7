import { MODULE_SYMBOL } from '../../model/ids';
import { is } from '../api';
import type { Framework } from '../framework';
import type { UseFinding } from '../shared/tables/findings';
import { prismaRef } from './models';

const ADAPTER = /^(@auth\/prisma-adapter|@next-auth\/prisma-adapter|better-auth\/adapters\/prisma)$/;
/** What Auth.js and Better Auth call their models unless they are told otherwise. */
const MODELS = ['user', 'account', 'session', 'verificationToken', 'verification'];

/** A sign-in library that is handed the client queries its own models, and no code of the project's names them. */
export const signInAdapters: Framework = {
  name: 'sign-in adapters',
  language: 'javascript',
  packages: [/prisma/],

  onCall(call, tracer) {
    const { callee, name = '' } = call;
    if (!name.endsWith('Adapter') || !is(callee, 'external') || !ADAPTER.test(callee.module)) return;
    // Its settings are named wherever a session is read, which would put these writes on every trace.
    const site = { ...tracer.siteOf(call), from: call.file.idOf(MODULE_SYMBOL) };
    for (const ref of MODELS.map(prismaRef))
      for (const access of ['reads', 'writes'] as const)
        tracer.emit<UseFinding>({ kind: 'table-use', ...site, ref, access, certainty: 'inferred' });
  },
};
