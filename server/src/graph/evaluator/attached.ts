import { CONTEXT_OBJECT, type Expr, REQUEST_PART } from '../../model/code-facts';
import { dependsOn } from '../../model/dependencies';
import type { CodeFile } from '../code-file';
import { instanceOf } from './classes';
import type { Evaluator } from './evaluator';
import type { Frame } from './frame';
import { is, known, stepsOf, type Value } from './values';

const beingRead = new Set<Expr>();

/** `req.article` in a handler is the object that a loader in the same file put there. */
export function attachedInFile(evaluator: Evaluator, { file }: Frame, holder: Expr, name: string): Value | undefined {
  const isAttached = file.code.attached?.some(([it]) => it === name) === true && !REQUEST_PART.test(name);
  return isAttached && CONTEXT_OBJECT.test(file.lastNameOf(holder) ?? '')
    ? attachedBy(evaluator, file, name)
    : undefined;
}

/** The object or the row that a file puts on a request under this name. */
export function attachedBy(evaluator: Evaluator, file: CodeFile, name: string): Value | undefined {
  evaluator.dependOn(dependsOn.layout(file.key));
  for (const [attachedAs, expr, scope] of file.code.attached ?? []) {
    // Middleware may set a member from that very member.
    if (attachedAs !== name || beingRead.has(expr)) continue;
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
