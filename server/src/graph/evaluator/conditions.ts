import type { Expr } from '../../model/code-facts';
import type { Evaluator } from './evaluator';
import type { Frame } from './frame';
import { fillHoles, hasHoles, knownPrefix } from './text';
import { choice, is, optionsOf, UNKNOWN, type Value } from './values';

type Binary = Extract<Expr, { kind: 'binary' }>;
type Conditional = Extract<Expr, { kind: 'conditional' }>;

/** Undefined when it could be either. A value known only by its type may still be missing. */
export function truthOf(value: Value): boolean | undefined {
  if (typeof value === 'string') return hasHoles(value) ? fillHoles(value, () => '') !== '' || undefined : value !== '';
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (value.kind === 'choice') {
    const [first, ...others] = value.options.map(truthOf);
    return others.every((truth) => truth === first) ? first : undefined;
  }
  return value.kind === 'class' || (value.kind === 'instance' && value.creation !== undefined) || undefined;
}

export function isUnsetVariable(value: Value): boolean {
  if (is(value, 'choice')) return value.options.every((it) => it === null || isUnsetVariable(it));
  return is(value, 'unknown') && value.env !== undefined;
}

export function conditionalValue(evaluator: Evaluator, { test, yes, no }: Conditional, frame: Frame): Value {
  const tested = evaluator.evaluate(test, frame);
  const truth = truthOf(tested);
  if (truth !== undefined) return evaluator.evaluate(truth ? yes : no, frame);
  const otherwise = evaluator.evaluate(no, frame);
  // The text used when a variable is not set is that variable's default.
  if (isUnsetVariable(tested) && typeof otherwise === 'string') return otherwise;
  return choice([evaluator.evaluate(yes, frame), otherwise]);
}

export function binaryValue(evaluator: Evaluator, expr: Binary, frame: Frame): Value {
  const left = evaluator.evaluate(expr.left, frame);
  const right = (): Value => evaluator.evaluate(expr.right, frame);
  switch (expr.operator) {
    case '==':
    case '!=': {
      const equal = areEqual(left, right());
      return equal === undefined ? UNKNOWN : equal === (expr.operator === '==');
    }
    case '&&': {
      const truth = truthOf(left);
      if (truth === false) return left;
      const value = right();
      return truth || truthOf(value) === false ? value : choice([null, value]);
    }
    default:
      return fallback(left, expr.operator, right);
  }
}

function fallback(left: Value, operator: '||' | '??', right: () => Value): Value {
  const isPresent = (option: Value): boolean | undefined => {
    if (isUnsetVariable(option)) return false;
    if (operator === '||') return truthOf(option);
    return typeof option === 'object' ? (option === null ? false : truthOf(option)) : true;
  };
  const options = optionsOf(left);
  if (options.every(isPresent)) return left;
  const kept = options.filter((option) => isPresent(option) !== false);
  const otherwise = right();
  // `options || {}` says nothing new about a value that is there.
  const isPlaceholder = is(otherwise, 'array') ? otherwise.items.length === 0 && otherwise.rest === undefined : false;
  return choice(isPlaceholder && kept.some((option) => is(option, 'array')) ? kept : [...kept, otherwise]);
}

function areEqual(left: Value, right: Value): boolean | undefined {
  if ((typeof left === 'object' && left !== null) || (typeof right === 'object' && right !== null)) return undefined;
  if (typeof left !== 'string' || typeof right !== 'string') return left === right;
  if (!hasHoles(left) && !hasHoles(right)) return left === right;
  const [a, b] = [knownPrefix(left), knownPrefix(right)];
  return a.startsWith(b) || b.startsWith(a) ? undefined : false;
}
