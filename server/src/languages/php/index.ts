import { outlineLanguage } from '../outline';

export const php = outlineLanguage(
  { name: 'php', title: 'PHP', extensions: ['php'], testFile: /[a-z\d]Test\.php$/ },
  {
    declarations: {
      class_declaration: 'class',
      trait_declaration: 'class',
      interface_declaration: 'interface',
      enum_declaration: 'enum',
      function_definition: 'function',
      method_declaration: 'function',
      property_declaration: 'property',
      enum_case: 'property',
      const_declaration: 'constant',
    },
    isExported: () => true,
  },
);
