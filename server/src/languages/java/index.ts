import { outlineLanguage } from '../outline';

export const java = outlineLanguage(
  { name: 'java', title: 'Java', extensions: ['java'], testFile: /[a-z\d](Tests?|IT)\.java$/ },
  {
    declarations: {
      class_declaration: 'class',
      record_declaration: 'class',
      interface_declaration: 'interface',
      annotation_type_declaration: 'interface',
      enum_declaration: 'enum',
      method_declaration: 'function',
      annotation_type_element_declaration: 'function',
      constructor_declaration: 'constructor',
      compact_constructor_declaration: 'constructor',
      field_declaration: 'property',
      constant_declaration: 'property',
      enum_constant: 'property',
    },
    isExported: (_name, head) => /\bpublic\b/.test(head),
  },
);
