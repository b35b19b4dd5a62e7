import type { LineRange } from './graph';

/**
 * A language-neutral form of one file's code: enough to link calls and evaluate static values, and nothing else.
 * Names are already resolved to the file's own bindings, and parts refer to each other by position in their list.
 */
export interface CodeFacts {
  /** Only for a command, whose name does not tell. */
  language?: string;
  imports: ImportFact[];
  /** What other files can import, by name. Types are listed as `type:Name`; `export =` and `module.exports =` as `=`. */
  exports: [name: string, value: Expr][];
  /** Imports whose every export is exported again (`export *`, `from x import *`). */
  reexports: number[];
  bindings: Binding[];
  /** The first is the module itself. */
  scopes: ScopeFact[];
  classes: ClassFact[];
  calls: CallFact[];
  references: ReferenceFact[];
  /** Members that are read, any of which may be a property that runs code, or a module's constant. */
  reads?: ReferenceFact[];
  /** The first line on which each symbol names each top-level binding, imports and types included. */
  uses?: [binding: number, owner: string, line: number][];
  /** Where it reads a member of the environment. With `isGuess`, of something that is only called `env`. */
  variables?: { name: string; owner: string; line: number; isGuess?: true }[];
  /** What is put on an object that travels with a request: `req.orders = value`, `locals.db = value`. */
  attached?: [name: string, value: Expr, scope: number][];
  /** Members that are assigned to, any of which may have a setter. */
  writes?: ReferenceFact[];
  /** The fields that are set on `self` outside the constructor, or on an object from outside the function. Python's only. */
  fieldsSet?: ReferenceFact[];
  /** What is assigned to the `value` of a variable, as to a ref of Vue's, from whichever function. */
  valuesSet?: [binding: number, value: Expr, scope: number][];
  /** The keys that the environment is read by, where they are no literals. */
  variableKeys?: ReferenceFact[];
  /** For each `try`, where the calls of its body begin, and where those of its handlers begin and end. */
  catches?: [tried: number, start: number, end: number][];
  /** The calls of each `try` whose handler at most logs what was thrown. */
  swallowed?: [start: number, end: number, thenReturns?: true][];
  /** Checks that are called as statements, with no `await`. */
  unawaited?: number[];
  /** The calls of each `if` that sends a reply, and then lets its function go on. */
  unheeded?: [start: number, end: number][];
  /** The filters, tags, globals and custom elements that a template names. */
  templateCalls?: [name: string, line: number][];
  /** The templates that such a file extends, includes or imports. */
  templateParts?: [name: string, line: number][];
  /**
   * For each top-level binding and export, a hash of the statements that give it its value.
   * An edit links again only the files that read a name whose hash changed.
   */
  units: [name: string, hash: string][];
  /** Only where the parser was asked for them. They are too many to be stored. */
  details?: CodeDetails;
}

/** What a review needs of the few files that it looks at closely. */
export interface CodeDetails {
  /** Every member that is read, and every name that the file does not declare. */
  mentions: ReferenceFact[];
  branches: BranchFact[];
  /** What is assigned to a member of `this` or of a store's state. */
  stored?: [name: string, value: Expr, scope: number][];
  /** By the call of each use of a component, the object of all its props. */
  props?: Map<number, Expr>;
}

/** One arm of an `if`. */
export interface BranchFact {
  scope: number;
  /** It is true where the arm runs. */
  test: Expr;
  /** The arm holds the calls from the first up to the second. */
  calls: [start: number, end: number];
  line: number;
  endLine: number;
}

export interface ImportFact {
  /** As written: `./cart`, `@shop/common`, or Python's `..models.user`. */
  specifier: string;
  line: number;
}

export interface Binding {
  name: string;
  scope: number;
  value?: Expr;
  /** The declared type, as the expression for a value of that type. */
  type?: Expr;
  /** Values assigned from other functions; they stand in where the binding has no value of its own. */
  assigned?: Expr[];
  /** Members that statements add afterwards: `x.name = value`. */
  members?: [name: string, value: Expr][];
  /** The qualified name of the symbol that this binding declares, for top-level constants and variables. */
  symbol?: string;
}

export interface ParameterFact {
  name: string;
  type?: Expr;
  default?: Expr;
  /** It may be left out, although it has no default. */
  optional?: true;
  /** It follows Python's bare `*`. */
  isKeywordOnly?: true;
  /** Collects the remaining positional arguments, or Python's remaining keywords. */
  rest?: 'positional' | 'keywords';
  decorators?: Expr[];
}

/** The module, a function, a function's type, or the body of a loop over a collection (a function of its item). */
export interface ScopeFact {
  /** -1 for the module. */
  parent: number;
  /** The qualified name of the symbol that owns the calls made here: its own, or the nearest enclosing one. */
  owner: string;
  /** Set when `owner` is this very function, which makes it a target of calls. */
  named?: true;
  isAsync?: true;
  /** What it yields stands among its `returns`. */
  isGenerator?: true;
  line: number;
  /** Python's `self` and `cls` are left out: they read as `this`. */
  parameters: ParameterFact[];
  /** In source order. `when` is the condition under which that statement is reached. */
  returns: { value: Expr; when?: Expr }[];
  returnType?: Expr;
  /** The calls made directly in this scope, inner ones first. */
  calls: number[];
  decorators?: Expr[];
  /** The upper-case words that it compares a variable or a member with, by `==`, `!=` or `switch`. */
  compared?: [name: string, word: string][];
  methodArms?: MethodArm[];
  /** For the body of a loop, the collection; its one parameter is the item. */
  loop?: Expr;
  /** For a function written as an argument: which argument of which call. */
  callback?: { call: number; position: number };
  /** For a method, an accessor or a class's field initializers: what `this` means here. */
  self?: { class: number; static?: true } | { object: Expr };
  /** On a module, it also counts as one of the file's names. */
  directive?: typeof USE_SERVER;
}

/** Lines of a function that requests with some methods never reach. */
export interface MethodArm extends LineRange {
  skippedBy: string[];
}

/** What the objects that travel with a request, or with an application, are called. */
export const CONTEXT_OBJECT = /^(req|request|ctx|context|locals|state|app|current_app|server|g)$/;

/** What the libraries themselves put on a request. A project that replaces one of these still means the same. */
export const REQUEST_PART =
  /^(body|query|params|headers|cookies|session|url|nextUrl|path|method|files?|status|env|log|logger|socket|GET|POST|META|FILES|data|args|form|json|(query|path)_params|config|req|res|response)$/;

/** What a function calls the request that it is given. */
export const REQUEST_NAME = /^(req|request|event|ctx|c)$/;

export const REFUSING_STATUS = [401, 403];

/** What middleware calls to let a request go on. */
export const NEXT_STEP = /^(next|done|call_next|get_response)$/;

/** What a wrapper or a decorator calls the function that it is put around. */
export const WRAPPED_FUNCTION = /^((\w+H|h)andler|fn?|func|function|view(_?func|_?fn)?|action|resolver)$/;

/** The field in which a form asks for a method that browsers do not send. */
export const METHOD_OVERRIDE = '_method';

/** The export by which a component of Vue's names the file that holds its script. */
export const COMPONENT_SCRIPT = '<script>';

export const USE_SERVER = 'use server';

/** A class or an interface. */
export interface ClassFact {
  name: string;
  symbol: string;
  line: number;
  scope: number;
  isInterface?: true;
  /** A base with type arguments is an `instance` expression. */
  extends: Expr[];
  implements: Expr[];
  /** Python's class keywords: `table=True`. */
  keywords?: Property[];
  decorators: Expr[];
  members: MemberFact[];
  /** The constructor's scope. Field initializers and `this.x = ...` are evaluated in it. */
  construct?: number;
}

export interface MemberFact {
  name: string;
  line: number;
  kind: 'method' | 'getter' | 'field';
  static?: true;
  /** A method's or getter's is a `function` expression. */
  value?: Expr;
  type?: Expr;
  /** The declared type as written, for ORMs that derive a column's type from it. */
  typeText?: string;
  decorators?: Expr[];
  /** Its qualified name, unless it is only ever assigned to. */
  symbol?: string;
  /** The qualified name of what runs when the property is assigned to. */
  setter?: string;
}

export interface CallFact {
  /**
   * Absent for a plain call. `tag` is a tagged template, whose one argument is the template.
   * `jsx` is an element of any markup: a plain one has its name as callee, and an argument holds the attributes that
   * lead somewhere.
   */
  form?: 'new' | 'jsx' | 'super' | 'tag';
  callee: Expr;
  args: Expr[];
  /** Python's keyword arguments; `**mapping` has a null key. */
  keywords?: Property[];
  typeArgs?: Expr[];
  /** For an element, the call of the nearest one around it that has a `path` or an `element`. */
  inside?: number;
  scope: number;
  /** Where the callee's last name stands. */
  line: number;
  /**
   * The condition under which it is reached, and how many of its function's returns come first. Only for a call that
   * may check or refuse a request, pass it on, mount a router, or apply a decorator.
   */
  reach?: { when?: Expr; returnsBefore: number };
  /** The symbol that makes the call, where that is not the scope's owner: a constant or a field being initialized. */
  owner?: string;
}

/** A name used as a value without being called: an argument, a JSX attribute, an item, a bare decorator. */
export interface ReferenceFact {
  value: Expr;
  scope: number;
  line: number;
  owner?: string;
}

/** A null key spreads `value` into the object. */
export type Property = [key: Expr, value: Expr];

/** The commonest leaves are bare, to keep facts small: a number is a binding, a string is itself, null is unknown. */
export type Expr =
  | number
  | string
  | null
  /** `null` also stands for `undefined` and `None`. */
  | { kind: 'constant'; value: number | boolean | null }
  /** A regular expression. */
  | { kind: 'pattern'; source: string; flags: string }
  /** A name that the file does not declare. */
  | { kind: 'global'; name: string }
  /** One export of an import; without `name` the module itself, and with `=` what `require` returns. */
  | { kind: 'import'; index: number; name?: string }
  | { kind: 'parameter'; scope: number; index: number }
  /** Text joined from parts: a template, an f-string or a `+`. On lists, `+` concatenates. */
  | { kind: 'template'; parts: Expr[] }
  | { kind: 'member'; object: Expr; name: string }
  | { kind: 'index'; object: Expr; key: Expr }
  | { kind: 'call'; index: number }
  | { kind: 'object'; properties: Property[] }
  | { kind: 'array'; items: Expr[] }
  | { kind: 'spread'; value: Expr }
  /** Any item of a collection. */
  | { kind: 'item'; of: Expr }
  | { kind: 'function'; scope: number }
  | { kind: 'class'; index: number }
  /** `scope` is the method that it stands in. */
  | { kind: 'this' | 'super'; scope: number }
  | { kind: 'conditional'; test: Expr; yes: Expr; no: Expr }
  | { kind: 'binary'; operator: '||' | '??' | '&&' | '==' | '!='; left: Expr; right: Expr }
  | { kind: 'not'; value: Expr }
  /** Python's `item in collection`. */
  | { kind: 'among'; item: Expr; of: Expr }
  /** One of several: a union type, or a value that depends on something unknown. */
  | { kind: 'choice'; options: Expr[] }
  /** `value`, declared or cast to be of `type`. */
  | { kind: 'typed'; value: Expr; type: Expr }
  /** A value of the named type: `Cart`, `Repository<User>`, `Mapped[int]`. */
  | { kind: 'instance'; of: Expr; args?: Expr[] }
  /** A value of a list type. */
  | { kind: 'list'; item: Expr }
  /** What calling a function gives: `ReturnType<typeof f>`. */
  | { kind: 'result'; of: Expr }
  /** A value of a class's type parameter, or else of its constraint. */
  | { kind: 'generic'; class: number; index: number; constraint: Expr };

/** `b` of `a.b`, or a plain name. Empty for anything else. */
export function lastNameIn({ bindings }: CodeFacts, expr: Expr): string {
  if (typeof expr === 'number') return bindings[expr]?.name ?? '';
  return typeof expr === 'object' && expr !== null && 'name' in expr ? (expr.name ?? '') : '';
}

/** The positional arguments, and then the values of the keywords. */
export function argumentsIn({ args, keywords }: CallFact): Expr[] {
  return keywords ? [...args, ...keywords.map(([, value]) => value)] : args;
}
