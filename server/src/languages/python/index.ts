import type { Language } from '../language';
import { BUILT_IN_NAMES } from './built-in-names';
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
    builtInNames: BUILT_IN_NAMES,
    hasNoOtherGlobals: true,
    checksArguments: true,
    hasCoroutines: true,
    classNameMember: '__name__',
    callMember: '__call__',
    assignmentDeclaresField: () => true,
    sharesClassMembers: true,
    subscriptsClasses: true,
    hasDictionaries: true,
    typesAreHints: true,
    passesByReturning: true,
    replacesAll: true,
    hasStarImports: true,
  },
};
