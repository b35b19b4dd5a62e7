import type { Binding, CallFact, Expr } from '../../../model/code-facts';
import type { CodeFile } from '../../api';

const MAX_DEPTH = 8;
const UNREAD = '…';

/** A test as a person can read it, in one notation for all languages. */
export function wordingOf(file: CodeFile, expr: Expr, depth = 0): string {
  const inner = (it: Expr): string => wordingOf(file, it, depth + 1);
  const isCompound = (it: Expr): boolean => typeof it === 'object' && (it?.kind === 'binary' || it?.kind === 'among');
  const operand = (it: Expr): string => (isCompound(it) ? `(${inner(it)})` : inner(it));
  if (expr === null || depth > MAX_DEPTH) return UNREAD;
  if (typeof expr === 'string') return `'${expr}'`;
  if (typeof expr === 'number') {
    const { name, value = null } = file.code.bindings[expr] as Binding;
    return name || inner(value);
  }
  switch (expr.kind) {
    case 'constant':
      return String(expr.value);
    case 'global':
      return expr.name;
    case 'this':
    case 'super':
      return expr.kind;
    case 'parameter':
      return file.scope(expr.scope).parameters[expr.index]?.name ?? UNREAD;
    case 'member':
      return `${inner(expr.object)}.${expr.name}`;
    case 'index':
      return `${inner(expr.object)}[${inner(expr.key)}]`;
    case 'array':
      return `[${expr.items.map(inner).join(', ')}]`;
    case 'call': {
      const { callee, args } = file.code.calls[expr.index] as CallFact;
      return `${inner(callee)}(${args.map(inner).join(', ')})`;
    }
    case 'typed':
      return inner(expr.value);
    case 'among':
      return `${inner(expr.item)} in ${inner(expr.of)}`;
    case 'not': {
      const opposite = negationOf(expr.value);
      return opposite === undefined ? `!${operand(expr.value)}` : inner(opposite);
    }
    case 'binary': {
      const side = (it: Expr): string => (joinsOtherwise(it, expr.operator) ? operand(it) : inner(it));
      return `${side(expr.left)} ${expr.operator} ${side(expr.right)}`;
    }
    default:
      return UNREAD;
  }
}

/** The opposite of a test, where it can be said without a `!` in front. */
function negationOf(test: Expr): Expr | undefined {
  if (typeof test !== 'object' || test === null) return undefined;
  if (test.kind === 'not') return test.value;
  if (test.kind !== 'binary' || (test.operator !== '==' && test.operator !== '!=')) return undefined;
  return { ...test, operator: test.operator === '==' ? '!=' : '==' };
}

function joinsOtherwise(side: Expr, operator: string): boolean {
  const isJoined = typeof side === 'object' && side?.kind === 'binary' && !side.operator.endsWith('=');
  return isJoined && side.operator !== operator;
}
