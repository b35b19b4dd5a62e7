import { CONTEXT_OBJECT, type Expr, REQUEST_PART } from '../../model/code-facts';
import { dependsOn } from '../../model/dependencies';
import { instanceOf } from './classes';
import type { Evaluator } from './evaluator';
import type { Frame } from './frame';
import { is, known, stepsOf, type Value } from './values';

const beingRead = new Set<Expr>();

/** `req.article` in a handler is the object that a loader in the same file put there. */
export function attachedInFile(evaluator: Evaluator, { file }: Frame, holder: Expr, name: string): Value | undefined {
  const attached = file.code.attached?.filter(([it, value]) => it === name && !beingRead.has(value)) ?? [];
  if (attached.length === 0 || REQUEST_PART.test(name)) return undefined;
  if (!CONTEXT_OBJECT.test(file.lastNameOf(holder) ?? '')) return undefined;
  evaluator.dependOn(dependsOn.layout(file.key));
  for (const [, expr, scope] of attached) {
    beingRead.add(expr);
    try {
      const value = known(evaluator.evaluate(expr, evaluator.moduleFrame(file).frameOf(scope)));
      if (is(value, 'instance')) return instanceOf(value.class);
      if (is(value, 'external') && stepsOf(value).some(({ call }) => /^(model|define)$/.test(call?.name ?? '')))
        return value;
    } finally {
      beingRead.delete(expr);
    }
  }
  return undefined;
}
