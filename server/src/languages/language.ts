import type { FileKey } from '../model/ids';
import type { PackageInfo } from '../model/project';
import type { FileTree } from './file-tree';
import type { LocatingParser } from './located-syntax';

/** A language that has a parser. Without `semantics` it stops at the outline: its calls are not linked. */
export interface Language {
  /** In lower case, as the index names it. */
  name: string;
  /** As people write it. */
  title: string;
  extensions: string[];
  /** Files that are its own whatever their extension. */
  fileName?: RegExp;
  /** Matches the `#!` line of a command without an extension. */
  interpreter?: RegExp;
  /** What its tools take for a test, besides the folders that every language shares. */
  testFile?: RegExp;
  /** Called when its first file is met. */
  loadParser(): Promise<LocatingParser>;
  semantics?: Semantics;
  /** It declares data and calls nothing, so no link is missing. */
  isSchema?: true;
}

/** What the linker must know of the languages that can import each other. */
export interface Semantics {
  /** What a framework names as its language. */
  name: 'javascript' | 'python';
  ecosystem: PackageInfo['ecosystem'];
  /** The package that an import leads to, if it leaves the project. */
  packageOf(specifier: string): string;
  createResolver(tree: FileTree): ModuleResolver;
  /** The names that every module has without declaring them. */
  moduleVariables: ReadonlyMap<string, 'file' | 'folder' | 'exports' | 'module' | 'meta'>;
  /** The runtime's names that a project may hide with its own, beyond those that Node.js has too. */
  builtInNames: RegExp;
  /** `builtInNames` are all that a module can name without declaring them. Otherwise a page or a runner adds more. */
  hasNoOtherGlobals?: true;
  /** A call must fill every parameter, and may pass no more. Otherwise only a compiler would object. */
  checksArguments?: true;
  /** A call of an async function runs nothing until it is awaited, also where its result is returned or dropped. */
  hasCoroutines?: true;
  /** The member of a class that holds its name. */
  classNameMember: string;
  /** Whether `this.x = ...` makes a field of the class's own in this file, although a base declares it. */
  assignmentDeclaresField(path: string): boolean;
  /** The method that runs when an object is called. */
  callMember?: string;
  /** A class's members are also its instances', and the reverse. */
  sharesClassMembers?: true;
  /** `Box[int]` is still `Box`. */
  subscriptsClasses?: true;
  /** An object literal is a dictionary, with methods such as `get` and `items`. */
  hasDictionaries?: true;
  /** Middleware lets a request through by returning nothing, where others call `next`. */
  passesByReturning?: true;
  /** No compiler holds a field to its declared class, so an object that is seen to be put there counts instead. */
  typesAreHints?: true;
  /** A text's `replace` replaces every occurrence. */
  replacesAll?: true;
  /** Importing everything from a module brings its names into scope. */
  hasStarImports?: true;
}

/** With neither `key` nor `folder`, an import leads out of the project. */
export interface ResolvedModule {
  key?: FileKey;
  /** The folder of a package whose modules are its members. */
  folder?: string;
}

/** Folders are absolute. `probes` gains the dependency keys under which an answer may change. */
export interface ModuleResolver {
  resolve(folder: string, specifier: string, probes: string[]): ResolvedModule | undefined;
  /** Only where a package's modules are its members. */
  submodule?(folder: string, name: string, probes: string[]): ResolvedModule | undefined;
}
