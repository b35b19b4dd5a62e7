const FUNCTIONS = `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile
  complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash
  help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow
  print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip`;
const ERRORS = `Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess Connection\\w* Environment EOF
  FileExists FileNotFound FloatingPoint Import Indentation Index Interrupted IO IsADirectory Key Lookup Memory
  ModuleNotFound Name NotADirectory NotImplemented OS Overflow Permission ProcessLookup Recursion Reference Runtime
  Syntax System Tab Timeout Type UnboundLocal Unicode\\w* Value ZeroDivision`;
const WARNINGS = 'Bytes Deprecation Encoding Future Import PendingDeprecation Resource Runtime Syntax Unicode User';
/** With the `_` that gettext installs. */
const OTHERS = `(Base)?Exception(Group)? GeneratorExit KeyboardInterrupt Stop(Async)?Iteration SystemExit Warning
  __\\w+__ _`;

function anyOf(names: string): string {
  return `(${names.split(/\s+/).join('|')})`;
}

/** What a module can name without declaring or importing it. */
export const BUILT_IN_NAMES = new RegExp(
  `^(${anyOf(FUNCTIONS)}|${anyOf(ERRORS)}Error|${anyOf(WARNINGS)}Warning|${anyOf(OTHERS)})$`,
);
