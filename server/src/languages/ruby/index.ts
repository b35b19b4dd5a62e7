import { outlineLanguage } from '../outline';
import { child } from '../tree-sitter/syntax';

export const ruby = outlineLanguage(
  { name: 'ruby', title: 'Ruby', extensions: ['rb', 'rake'], testFile: /_(spec|test)\.rb$/ },
  {
    declarations: {
      class: 'class',
      module: 'class',
      method: 'function',
      singleton_method: 'function',
      assignment: (node) => (child(node, 'left')?.type === 'constant' ? 'constant' : undefined),
    },
    isExported: () => true,
  },
);
