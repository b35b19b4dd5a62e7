import type { Expr } from '../../model/code-facts';
import type { Walk } from './walk';

type Member = Extract<Expr, { kind: 'member' }>;

const NEVER_AN_ACCESSOR = /^(length|current|prototype|props|then|[A-Z_\d]+)$/;
const OWN_SPECIFIER = /^[.@~#$]/;
const MAX_STEPS = 4;

/**
 * Whether a member may be an accessor of one of the project's classes, or a constant of one of its modules. Most members
 * that code reads are neither, and to keep them all would slow every index.
 */
export function mayBeDeclared(walk: Walk, { object, name }: Member): boolean {
  return isOwnModule(walk, object) || (!NEVER_AN_ACCESSOR.test(name) && mayBeInstance(walk, object, 0));
}

/** What `import * as` or `require` gave for a path that may be the project's. */
function isOwnModule(walk: Walk, object: Expr): boolean {
  const origin = typeof object === 'number' ? walk.bindingAt(object).value : undefined;
  if (typeof origin !== 'object' || origin?.kind !== 'import' || (origin.name ?? '=') !== '=') return false;
  return OWN_SPECIFIER.test(walk.code.imports[origin.index]?.specifier ?? '');
}

function mayBeInstance(walk: Walk, expr: Expr | undefined, steps: number): boolean {
  if (expr === undefined || expr === null || typeof expr === 'string' || steps > MAX_STEPS) return false;
  if (typeof expr === 'number') {
    const { type, value } = walk.bindingAt(expr);
    return type === undefined ? mayBeInstance(walk, value, steps + 1) : namesType(type);
  }
  switch (expr.kind) {
    case 'this':
      return true;
    case 'import':
      return OWN_SPECIFIER.test(walk.code.imports[expr.index]?.specifier ?? '');
    case 'member':
      return mayBeInstance(walk, expr.object, steps + 1);
    case 'typed':
      return namesType(expr.type);
    case 'call': {
      const { form, callee } = walk.code.calls[expr.index] ?? {};
      return form === 'new' || mayBeInstance(walk, callee, steps + 1);
    }
    case 'parameter': {
      const { parameters, loop } = walk.scopeAt(expr.scope);
      const type = parameters[expr.index]?.type;
      return type === undefined ? mayBeInstance(walk, loop, steps + 1) : namesType(type);
    }
    default:
      return false;
  }
}

function namesType(type: Expr): boolean {
  if (typeof type !== 'object' || type === null) return typeof type === 'number';
  return type.kind === 'choice' ? type.options.some(namesType) : /^(instance|list|object)$/.test(type.kind);
}
