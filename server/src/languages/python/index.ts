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
    builtInNames:
      /^(open|print|input|range|zip|map|filter|str|bytes|int|list|dict|set|type|object|super|next|round|format|id|hash|all|any|min|max|sum|len|tuple|frozenset|bool|float|sorted|reversed|enumerate|iter|vars|isinstance|issubclass|(get|set|has)attr|property|(static|class)method|Exception|__\w+__|_|KeyboardInterrupt|Stop(Async)?Iteration|(Arithmetic|Assertion|Attribute|BrokenPipe|Connection\w*|Environment|EOF|File(Exists|NotFound)|Import|Index|Interrupted|IO|Key|Lookup|Memory|ModuleNotFound|Name|NotImplemented|OS|Overflow|Permission|Recursion|Runtime|Syntax|System|Timeout|Type|Unicode\w*|Value)Error)$/,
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
