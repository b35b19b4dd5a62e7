import { outlineLanguage } from '../outline';

export const csharp = outlineLanguage(
  { name: 'csharp', title: 'C#', extensions: ['cs'], testFile: /[a-z\d]Tests?\.cs$|\.\w*Tests?\// },
  {
    declarations: {
      class_declaration: 'class',
      record_declaration: 'class',
      struct_declaration: 'class',
      interface_declaration: 'interface',
      enum_declaration: 'enum',
      delegate_declaration: 'type',
      method_declaration: 'function',
      local_function_statement: 'function',
      constructor_declaration: 'constructor',
      property_declaration: 'property',
      field_declaration: 'property',
      event_declaration: 'property',
      event_field_declaration: 'property',
      enum_member_declaration: 'property',
    },
    grammar: 'c-sharp',
    isExported: (_name, head) => /\bpublic\b/.test(head),
  },
);
