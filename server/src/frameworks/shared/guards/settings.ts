import { isDeepStrictEqual } from 'node:util';
import type { CallFact, Expr } from '../../../model/code-facts';
import type { CodeFile } from '../../api';
import { writtenName } from '../routing/handlers';

const SETTINGS =
  /^(process\.env|import\.meta\.env|os\.(environ|getenv)|((current_)?app\.)?(env|config|settings|flags|features))(\.|$)/i;
/** A local variable of such a name may well be a user's. */
const SHARED_SETTINGS = /^(\w*(Env|Config|Settings|Flags|_env|_conf|_config|_settings|_flags)|conf|cfg|getenv)(\.|$)/;
const CONSTANT = /^[A-Z][A-Z\d_]+$/;
const MAX_DEPTH = 6;

/** A place in a function: the condition that it stands under, and how many of the function's returns come first. */
type Reach = NonNullable<CallFact['reach']>;

/** Whether the application's settings alone decide that a place is reached, so that all callers fare alike there. */
export function isDecidedBySettings(file: CodeFile, scope: number, { when, returnsBefore }: Reach): boolean {
  if (when === undefined || !readsOnlySettings(file, when) || handlesFailure(file, scope)) return false;
  const earlier = file.scope(scope).returns.slice(0, returnsBefore);
  return earlier.every((it) => it.when !== undefined && (readsOnlySettings(file, it.when) || areApart(it.when, when)));
}

/** What a promise's `catch` is given runs only for those whom a check has failed. */
function handlesFailure(file: CodeFile, scope: number): boolean {
  const { callback } = file.scope(scope);
  const taker = callback && file.lastNameOf(file.code.calls[callback.call]?.callee);
  return taker === 'catch' || (taker === 'then' && callback?.position === 1);
}

/** Whether `later` is under the `else` of an `if` that `earlier` is under. */
function areApart(earlier: Expr, later: Expr): boolean {
  const opposites = conjunctsOf(earlier).map((value) => ({ kind: 'not', value }));
  return conjunctsOf(later).some((it) => opposites.some((opposite) => isDeepStrictEqual(it, opposite)));
}

function conjunctsOf(test: Expr): Expr[] {
  const isBoth = typeof test === 'object' && test?.kind === 'binary' && test.operator === '&&';
  return isBoth ? [test, ...conjunctsOf(test.left), test.right] : [test];
}

function readsOnlySettings(file: CodeFile, test: Expr, depth = 0): boolean {
  const reads = (part: Expr): boolean => readsOnlySettings(file, part, depth + 1);
  if (test === null || depth > MAX_DEPTH) return false;
  if (typeof test === 'string') return true;
  if (typeof test === 'number') {
    const { name = '', scope, value = null, assigned } = file.code.bindings[test] ?? {};
    return (scope === 0 && CONSTANT.test(name)) || (!assigned && isComputed(value) && reads(value));
  }
  switch (test.kind) {
    case 'constant':
      return true;
    case 'not':
      return reads(test.value);
    case 'binary':
      return reads(test.left) && reads(test.right);
    case 'member':
      return namesSettings(file, test.object);
    case 'index':
      return namesSettings(file, test.object) && reads(test.key);
    case 'call': {
      const { callee, args } = file.code.calls[test.index] as CallFact;
      return /^get(env)?$/.test(file.lastNameOf(callee) ?? '') && namesSettings(file, callee) && args.every(reads);
    }
    default:
      return false;
  }
}

/** A variable that starts as `false` is set later, by a test that its value does not show. */
function isComputed(value: Expr): boolean {
  return typeof value === 'object' && value !== null && value.kind !== 'constant';
}

function namesSettings(file: CodeFile, expr: Expr): boolean {
  const name = writtenName({ file }, expr) ?? '';
  const root = rootOf(expr);
  const isShared = typeof root === 'number' && file.code.bindings[root]?.scope === 0;
  return SETTINGS.test(name) || (isShared && SHARED_SETTINGS.test(name));
}

function rootOf(expr: Expr): Expr {
  return typeof expr === 'object' && expr?.kind === 'member' ? rootOf(expr.object) : expr;
}
