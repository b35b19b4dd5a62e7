import { posix } from 'node:path';
import type { Expr } from '../../model/code-facts';
import type { CodeFile } from '../code-file';
import { findMember, instanceOf, layersOf } from './classes';
import type { Evaluator } from './evaluator';
import type { Frame } from './frame';
import { globalValue } from './members';
import { findExport, fromLibraryBarrel } from './modules';
import { type ClassValue, is, objectOf, UNKNOWN, type Value } from './values';

/** Stands for the repository's root in `__dirname` and its kin, so that no absolute path enters a value. */
export const REPOSITORY_ROOT = '/<repository>';

/** A name that `file` does not declare. */
export function globalName(evaluator: Evaluator, file: CodeFile, name: string): Value {
  // Declaring it at the top of the file would change what it means.
  evaluator.dependOnName(file, name);
  const filename = (): string => `${REPOSITORY_ROOT}/${file.path}`;
  const { builtInNames, hasStarImports, moduleVariables } = file.semantics;
  const starred = hasStarImports && file.code.reexports.length ? findExport(evaluator, file, name, false) : undefined;
  if (starred) return evaluator.evaluate(starred.value, evaluator.moduleFrame(starred.file));
  switch (moduleVariables.get(name)) {
    case 'exports':
      return { kind: 'module', file };
    case 'module':
      return objectOf([['exports', { kind: 'module', file }]]);
    case 'file':
      return filename();
    case 'folder':
      return posix.dirname(filename());
    case 'meta': {
      const paths = { url: filename(), filename: filename(), dirname: posix.dirname(filename()) };
      return { ...globalValue(name), added: objectOf(Object.entries(paths)) };
    }
    default: {
      const ofLibrary =
        hasStarImports && !builtInNames.test(name) ? fromLibraryBarrel(evaluator, file, name) : undefined;
      return ofLibrary ?? evaluator.libraries.globalValue({ evaluator, file }, name) ?? globalValue(name);
    }
  }
}

function classOfScope(evaluator: Evaluator, frame: Frame, scope: number): ClassValue | undefined {
  const { self } = frame.file.scope(scope);
  return self && 'class' in self ? evaluator.classAt(frame, self.class) : undefined;
}

/** `this` inside the function `scope`. */
export function selfOf(evaluator: Evaluator, frame: Frame, scope: number): Value {
  const bound = frame.frameOf(scope).self;
  if (bound !== undefined) return bound;
  const { self } = frame.file.scope(scope);
  if (!self) return UNKNOWN;
  if ('object' in self) return evaluator.evaluate(self.object, frame);
  const owner = evaluator.classAt(frame, self.class);
  return self.static ? owner : instanceOf(owner);
}

/** The base class, as the target of `super(...)`. */
export function superOf(evaluator: Evaluator, frame: Frame, scope: number): Value {
  const base = evaluator.evaluate(classOfScope(evaluator, frame, scope)?.facts.extends[0] ?? null, frame);
  return is(base, 'instance')
    ? base.class
    : is(base, 'external') && base.path.endsWith('<>')
      ? (base.parent ?? base)
      : base;
}

export function superMember(evaluator: Evaluator, frame: Frame, scope: number, name: string): Value {
  const [self, owner] = [selfOf(evaluator, frame, scope), classOfScope(evaluator, frame, scope)];
  if (!owner || !(is(self, 'instance') || is(self, 'class'))) return UNKNOWN;
  return findMember(evaluator, self, name, owner) ?? UNKNOWN;
}

/** A class's type parameter: the argument that the instance at hand was declared with. */
export function genericValue(evaluator: Evaluator, frame: Frame, expr: Extract<Expr, { kind: 'generic' }>): Value {
  const facts = frame.file.code.classes[expr.class];
  for (let at: Frame | undefined = frame; at; at = at.parent) {
    if (!is(at.self, 'instance')) continue;
    for (const layer of layersOf(evaluator, at.self)) {
      if (layer.class.facts !== facts) continue;
      const argument = layer.typeArgs?.[expr.index];
      if (argument !== undefined && argument !== UNKNOWN) return argument;
      break;
    }
  }
  return evaluator.evaluate(expr.constraint, frame);
}
