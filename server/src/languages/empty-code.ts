import type { CodeFacts } from '../model/code-facts';
import { MODULE_SYMBOL } from '../model/ids';

/** The facts of a file before its walk: only the module's scope. */
export function emptyCode(): CodeFacts {
  return {
    imports: [],
    exports: [],
    reexports: [],
    bindings: [],
    scopes: [{ parent: -1, owner: MODULE_SYMBOL, named: true, line: 1, parameters: [], returns: [], calls: [] }],
    classes: [],
    calls: [],
    references: [],
    units: [],
  };
}
