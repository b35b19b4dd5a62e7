import { child, childrenIn, type Syntax } from '../tree-sitter/syntax';
import type { Walk } from './walk';

function addImport(walk: Walk, written: string, node: Syntax): number {
  return walk.code.imports.push({ specifier: written.replace(/[\s\\]/g, ''), line: walk.lineOf(node) }) - 1;
}

function importedNames(walk: Walk, node: Syntax): { name: string; alias?: string }[] {
  return childrenIn(node, 'name').map((item) =>
    item.type === 'aliased_import'
      ? { name: walk.textOf(child(item, 'name')), alias: walk.textOf(child(item, 'alias')) }
      : { name: walk.textOf(item) },
  );
}

/** `import a.b` loads `a.b` and binds `a`. */
export function importStatement(walk: Walk, node: Syntax): void {
  for (const { name, alias } of importedNames(walk, node)) {
    const index = addImport(walk, name, node);
    const [root = name] = name.split('.');
    walk.bind(alias ?? root, { kind: 'import', index: alias || root === name ? index : addImport(walk, root, node) });
  }
}

export function importFrom(walk: Walk, node: Syntax): void {
  const index = addImport(walk, walk.textOf(child(node, 'module_name')), node);
  if (node.children.some(({ type }) => type === 'wildcard_import')) {
    walk.code.reexports.push(index);
    walk.touch('*');
  }
  for (const { name, alias } of importedNames(walk, node)) walk.bind(alias ?? name, { kind: 'import', index, name });
}
