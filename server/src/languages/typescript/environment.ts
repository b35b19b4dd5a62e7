import type { Expr } from '../../model/code-facts';
import type { ts } from './compiler';
import type { Walk } from './walk';

const VARIABLE = /^[A-Z][A-Z\d_]+$/;
const VARIABLES_MODULE = /^\$(env\/static|app\/env)\/(private|public)$/;

/** Notes `process.env.NAME`, and `env.NAME` of an object that most likely holds the validated environment. */
export function noteVariable(walk: Walk, holder: Expr, name: Expr | undefined, node: ts.Node): void {
  if (name === undefined || name === null || holder === null || typeof holder === 'string') return;
  const isMember = typeof holder === 'object' && holder.kind === 'member';
  const holderName = typeof holder === 'number' ? walk.bindingAt(holder).name : isMember ? holder.name : undefined;
  if (holderName !== 'env' && holderName !== 'ENV') return;
  const isRuntimes = isMember && typeof holder.object === 'object' && holder.object?.kind === 'global';
  if (typeof name !== 'string') {
    const key = { value: name, scope: walk.scope, line: walk.source.endLine(node), owner: walk.ownerOverride() };
    if (isRuntimes) (walk.code.variableKeys ??= []).push(key);
    return;
  }
  if (isRuntimes ? /^(?:get|set|has|toObject)$/.test(name) : !VARIABLE.test(name)) return;
  (walk.code.variables ??= []).push({
    name,
    owner: walk.owner,
    line: walk.source.endLine(node),
    isGuess: isRuntimes ? undefined : true,
  });
}

/** SvelteKit has a module with an export for each variable. */
export function noteImportedVariable(walk: Walk, binding: number, node: ts.Node): void {
  const imported = walk.bindingAt(binding).value;
  if (typeof imported !== 'object' || imported?.kind !== 'import' || imported.name === undefined) return;
  if (VARIABLES_MODULE.test(walk.code.imports[imported.index]?.specifier ?? ''))
    (walk.code.variables ??= []).push({ name: imported.name, owner: walk.owner, line: walk.source.endLine(node) });
}
