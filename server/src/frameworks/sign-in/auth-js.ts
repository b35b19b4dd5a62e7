import { type Call, is, stepsOf, type Value } from '../api';
import type { Ref } from '../shared/tables/findings';
import { externalsOf, option, unwrapped } from '../shared/tables/reading/values';
import { refsOfModel } from './models';

const ADAPTER = /^@(auth|next-auth)\/[\w-]+-adapter$/;
const MODELS = ['user', 'account', 'session', 'verificationToken'];

/** The tables of `PrismaAdapter(client)` or `DrizzleAdapter(db, { usersTable })`. */
export function tablesOfAdapter(call: Call | undefined): Ref[] {
  if (!call?.name?.endsWith('Adapter') || !is(call.callee, 'external') || !ADAPTER.test(call.callee.package)) return [];
  return MODELS.flatMap((model) => refsOfModel(model, option(call.at(1), `${model}sTable`)));
}

/** The same for a handler that `NextAuth()` made. Its settings may come from a function. */
export function tablesOfAuthJs(handler: Value): Ref[] {
  const steps = externalsOf(handler).flatMap((it) => (it.package === 'next-auth' ? stepsOf(it) : []));
  const made = steps.find(({ call }) => call)?.call;
  const settings = made && unwrapped(made.evaluator, made.at(0));
  return externalsOf(option(settings, 'adapter')).flatMap(({ call }) => tablesOfAdapter(call));
}
