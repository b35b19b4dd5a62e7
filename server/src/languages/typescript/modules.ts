import type { Expr } from '../../model/code-facts';
import { ts } from './compiler';
import { declaredValue } from './declarations';
import { nameOf, textOf } from './syntax';
import type { Walk } from './walk';

export function importDeclaration(walk: Walk, node: ts.ImportDeclaration): void {
  const index = addImport(walk, node.moduleSpecifier);
  const { name, namedBindings } = node.importClause ?? {};
  if (name) walk.names.define(textOf(name), { kind: 'import', index, name: 'default' });
  if (!namedBindings) return;
  if (ts.isNamespaceImport(namedBindings)) {
    walk.names.define(textOf(namedBindings.name), { kind: 'import', index });
    return;
  }
  for (const element of namedBindings.elements) {
    const imported = nameOf(element.propertyName ?? element.name);
    walk.names.define(textOf(element.name), { kind: 'import', index, name: imported });
  }
}

/** `import name = require('x')` */
export function importEquals(walk: Walk, node: ts.ImportEqualsDeclaration): void {
  const reference = node.moduleReference;
  const index = ts.isExternalModuleReference(reference) ? addImport(walk, reference.expression) : undefined;
  walk.names.define(textOf(node.name), index === undefined ? null : { kind: 'import', index, name: '=' });
}

export function exportDeclaration(walk: Walk, node: ts.ExportDeclaration): void {
  const index = node.moduleSpecifier && addImport(walk, node.moduleSpecifier);
  const clause = node.exportClause;
  if (!clause) {
    if (index !== undefined) walk.code.reexports.push(index);
    walk.touched.add('*');
  } else if (ts.isNamespaceExport(clause)) {
    if (index !== undefined) walk.addExport(nameOf(clause.name) ?? '', { kind: 'import', index });
  } else {
    for (const element of clause.elements) {
      const [name, local] = [nameOf(element.name) ?? '', nameOf(element.propertyName ?? element.name) ?? ''];
      if (index === undefined) exportLocal(walk, local, name);
      else walk.addExport(name, { kind: 'import', index, name: local });
    }
  }
}

/** `export default value` and `export = value`. */
export function exportAssignment(walk: Walk, node: ts.ExportAssignment): void {
  const name = node.isExportEquals ? '=' : 'default';
  if (ts.isIdentifier(node.expression)) return exportLocal(walk, textOf(node.expression), name);
  const declaration = { name: undefined, node, exported: true, isExportOnly: true };
  walk.addExport(name, declaredValue(walk, node.expression, declaration).value);
}

/** A name may be a value, a type or both. */
function exportLocal(walk: Walk, local: string, name: string): void {
  for (const space of ['', 'type:']) {
    const declared: Expr | undefined = walk.names.declared(space + local);
    if (declared !== undefined) walk.addExport(space + name, declared);
  }
}

function addImport(walk: Walk, specifier: ts.Expression): number {
  return walk.addImport(nameOf(specifier) ?? '', walk.source.endLine(specifier));
}
