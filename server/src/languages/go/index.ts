import { outlineLanguage } from '../outline';
import { child, firstOfType } from '../tree-sitter/syntax';

const KINDS_OF_TYPES: Record<string, 'class' | 'interface'> = { struct_type: 'class', interface_type: 'interface' };

export const go = outlineLanguage(
  { name: 'go', title: 'Go', extensions: ['go'], testFile: /_test\.go$/i },
  {
    declarations: {
      function_declaration: 'function',
      method_declaration: 'function',
      method_elem: 'function',
      type_spec: (node) => KINDS_OF_TYPES[child(node, 'type')?.type ?? ''] ?? 'type',
      type_alias: 'type',
      const_spec: 'constant',
      var_spec: 'variable',
      field_declaration: 'property',
    },
    ownerOf: (node) => firstOfType(child(node, 'receiver'), 'type_identifier'),
    wrappers: ['type_declaration', 'const_declaration', 'var_declaration'],
    isExported: (name) => /^\p{Lu}/u.test(name),
  },
);
