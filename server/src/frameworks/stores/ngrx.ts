import type { Expr } from '../../model/code-facts';
import { type Call, declarationOf, is } from '../api';
import type { Framework } from '../framework';
import { addAttachedCall, attachSymbol } from '../injection/context-objects';

/** An action of NgRx that is made leads to the effects that wait for it. */
export const ngrx: Framework = {
  name: 'ngrx',
  language: 'javascript',
  packages: ['@ngrx/effects'],

  onCall(call, tracer) {
    if (call.depth > 0) return;
    if (call.name === 'ofType') {
      for (const action of call.facts.args.flatMap((it) => actionNamedBy(call, it) ?? []))
        attachSymbol(tracer, `ngrx.${action}`, tracer.siteOf(call).from);
      return;
    }
    const action = isActionCreator(call) ? actionNamedBy(call, call.facts.callee) : undefined;
    if (action !== undefined) addAttachedCall(tracer, call, ['ngrx', action]);
  },
};

function isActionCreator({ callee }: Call): boolean {
  return is(callee, 'external') && callee.package === '@ngrx/store' && /^createAction(Group)?\(\)/.test(callee.path);
}

/** The constant that holds an action's creator, or that of its group with the member's name. */
function actionNamedBy({ evaluator, frame }: Call, written: Expr): string | undefined {
  const own = declarationOf(evaluator, written, frame);
  if (own !== undefined || typeof written !== 'object' || written?.kind !== 'member') return own;
  const group = declarationOf(evaluator, written.object, frame);
  return group && `${group}.${written.name}`;
}
