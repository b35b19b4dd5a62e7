import type { Language } from '../language';
import { PythonResolver } from './resolver';

export const python: Language = {
  name: 'python',
  title: 'Python',
  extensions: ['py', 'pyi'],
  interpreter: /\b(python[\d.]*|uv run)\b/,
  testFile: /(^|\/)(test_[^/]*|tests|conftest)\.py$|_test\.py$/i,
  loadParser: async () => (await import('./parser')).loadParser(),
  semantics: {
    name: 'python',
    ecosystem: 'python',
    packageOf: (specifier) => /^\.*[^.]*/.exec(specifier)?.[0] ?? specifier,
    createResolver: (tree) => new PythonResolver(tree),
    moduleVariables: new Map([['__file__', 'file']]),
    classNameMember: '__name__',
    assignmentDeclaresField: () => true,
    sharesClassMembers: true,
    subscriptsClasses: true,
    hasDictionaries: true,
    replacesAll: true,
    hasStarImports: true,
  },
};
