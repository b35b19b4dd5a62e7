import { outlineLanguage } from '../outline';
import { child, firstOfType, type Syntax } from '../tree-sitter/syntax';

function implementedType(type: Syntax | undefined): Syntax | undefined {
  return firstOfType(type, 'type_identifier') ?? firstOfType(type, 'primitive_type');
}

export const rust = outlineLanguage(
  { name: 'rust', title: 'Rust', extensions: ['rs'] },
  {
    declarations: {
      struct_item: 'class',
      union_item: 'class',
      trait_item: 'interface',
      enum_item: 'enum',
      type_item: 'type',
      associated_type: 'type',
      mod_item: (node) => child(node, 'body') && 'namespace',
      function_item: 'function',
      function_signature_item: 'function',
      macro_definition: 'function',
      const_item: 'constant',
      static_item: 'constant',
      field_declaration: 'property',
      enum_variant: 'property',
    },
    ownerOf: (node) => (node.type === 'impl_item' ? implementedType(child(node, 'type')) : undefined),
    prefixes: ['attribute_item'],
    isExported: (_name, head) => head.startsWith('pub'),
  },
);
