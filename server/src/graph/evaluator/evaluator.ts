import type { Binding, ClassFact, Expr } from '../../model/code-facts';
import type { CodeFile } from '../code-file';
import type { Codebase } from '../codebase';
import { Budget } from './budget';
import { attachedInFile } from './attached';
import { Call } from './call';
import { type Ancestry, instanceOf } from './classes';
import { binaryValue, conditionalValue, truthOf } from './conditions';
import { withDeclaredType } from './declared-types';
import { type Arguments, Frame } from './frame';
import { invoke, returnTypeOf } from './invoke';
import type { LibraryKnowledge } from './library-knowledge';
import { arrayValue, joinedValue, objectValue } from './literals';
import { indexOf, itemOf, keysOf, memberOf, ownMember } from './members';
import { importValue, moduleMember } from './modules';
import { parameterValue } from './parameters';
import { genericValue, globalName, selfOf, superMember, superOf } from './scoped-names';
import {
  arrayOf,
  choice,
  type ClassValue,
  externalStep,
  type FunctionValue,
  type InstanceValue,
  is,
  known,
  mapKnown,
  UNKNOWN,
  type Value,
} from './values';

const MAX_DEPTH = 160;

/**
 * Works out static values on demand, across files, and notes what it read. One evaluator serves one file's linking
 * and shares nothing with others, so a file's links never depend on the order in which files are linked.
 */
export class Evaluator {
  readonly dependencies = new Set<string>();
  readonly budget = new Budget();
  /** Not a `WeakMap`: its entries outlive minor collections, and would drag every value into the old generation. */
  readonly ancestries = new Map<InstanceValue, Ancestry>();
  private readonly modules = new Map<CodeFile, Frame>();
  private depth = 0;

  constructor(
    readonly codebase: Codebase,
    /** The file being linked. */
    readonly home: CodeFile,
    readonly libraries: Required<LibraryKnowledge>,
  ) {}

  dependOn(key: string): void {
    this.dependencies.add(key);
  }

  dependOnName(file: CodeFile, name: string): void {
    if (file !== this.home) this.dependencies.add(file.dependencyOn(name));
  }

  moduleFrame(file: CodeFile): Frame {
    let frame = this.modules.get(file);
    if (!frame) {
      this.modules.set(file, (frame = new Frame(file, 0)));
      this.dependOn(file.dependency);
    }
    return frame;
  }

  callAt(from: Frame, index: number): Call {
    const frame = from.frameOf(from.file.code.calls[index]?.scope ?? 0);
    let call = frame.calls?.get(index);
    if (!call) {
      (frame.calls ??= new Map()).set(index, (call = new Call(this, frame, index)));
      this.budget.noteRead(call.facts);
    }
    return call;
  }

  classAt(from: Frame, index: number): ClassValue {
    const facts = from.file.code.classes[index] as ClassFact;
    const closure = from.frameOf(facts.scope);
    // Classes share the table of bindings, under negative numbers, so that each has one value in a frame.
    const slot = -1 - index;
    return (closure.values?.get(slot) ??
      closure.keep(slot, { kind: 'class', file: from.file, facts, closure })) as ClassValue;
  }

  environment(name: string): Value {
    const { env } = this.codebase.source;
    return Object.hasOwn(env, name) ? (env[name] as string) : { kind: 'unknown', env: name };
  }

  /** `object.name`: null where an object literal lacks it. */
  member(object: Value | undefined, name: string): Value {
    return object === undefined ? null : memberOf(this, object, name);
  }

  /** Undefined when `object` certainly has no such member of its own. */
  ownMember(object: Value, name: string): Value | undefined {
    return ownMember(this, object, name);
  }

  keys(object: Value): string[] {
    return keysOf(this, object);
  }

  /** What a function returns. Without arguments, only their declared types are known. */
  invoke(target: FunctionValue, args?: Arguments, caller?: Call, round?: string): Value {
    return invoke(this, target, args, caller, round);
  }

  evaluate(expr: Expr, frame: Frame): Value {
    if (typeof expr === 'string') return expr;
    if (expr === null || this.depth >= MAX_DEPTH || !this.budget.takeStep()) return UNKNOWN;
    this.depth++;
    const value = typeof expr === 'number' ? this.binding(expr, frame) : this.compound(expr, frame);
    this.depth--;
    return value;
  }

  /** Like `evaluate`, where a name means a type: an import then prefers the type to a value of the same name. */
  evaluateType(expr: Expr, frame: Frame): Value {
    const binding = typeof expr === 'number' ? frame.file.code.bindings[expr] : undefined;
    const target = binding?.value ?? expr;
    if (typeof target !== 'object' || target === null || this.depth >= MAX_DEPTH) return this.evaluate(expr, frame);
    if (binding && target.kind !== 'import') return this.evaluate(expr, frame);
    this.depth++;
    let value: Value;
    if (target.kind === 'import') {
      if (binding?.scope === 0) this.dependOnName(frame.file, binding.name);
      value = importValue(this, frame.file, target, true);
    } else if (target.kind === 'member') {
      const object = this.evaluate(target.object, frame);
      value = is(object, 'module')
        ? (moduleMember(this, object, target.name, true) ?? UNKNOWN)
        : memberOf(this, object, target.name);
    } else value = this.evaluate(expr, frame);
    this.depth--;
    return value;
  }

  private binding(index: number, from: Frame): Value {
    const binding = from.file.code.bindings[index] as Binding;
    // A type parameter's meaning depends on the instance at hand, not on where the class stands.
    if (typeof binding.value === 'object' && binding.value?.kind === 'generic')
      return genericValue(this, from, binding.value);
    const frame = from.frameOf(binding.scope);
    const remembered = frame.values?.get(index);
    if (remembered !== undefined) return remembered;
    if (binding.scope === 0) this.dependOnName(frame.file, binding.name);
    frame.keep(index, UNKNOWN);

    let value = binding.value === undefined ? null : this.evaluate(binding.value, frame);
    if (binding.assigned) value = this.withAssigned(value, binding.assigned, frame);
    else if (binding.value === undefined) value = UNKNOWN;
    if (binding.type !== undefined) value = withDeclaredType(this, value, this.evaluate(binding.type, frame));
    if (binding.members && typeof value === 'object' && value !== null) {
      value = { ...value, added: objectValue(this, binding.members, frame) };
    }
    return frame.keep(index, value);
  }

  private withAssigned(own: Value, assigned: Expr[], frame: Frame): Value {
    const values = assigned.map((expr) => this.evaluate(expr, frame));
    if (!is(own, 'array')) return choice([own, ...values]);
    return arrayOf(own.items, choice([...(own.rest === undefined ? [] : [own.rest]), ...values.map(itemOf)]));
  }

  private compound(expr: Exclude<Expr, string | number | null>, frame: Frame): Value {
    switch (expr.kind) {
      case 'member': {
        const { object, name } = expr;
        if (typeof object === 'object' && object?.kind === 'super') return superMember(this, frame, object.scope, name);
        const member = memberOf(this, this.evaluate(object, frame), name);
        const isOpen = frame.file.code.attached !== undefined && (member === UNKNOWN || is(member, 'external'));
        return (isOpen && attachedInFile(this, frame, object, name)) || member;
      }
      case 'call':
        return this.callAt(frame, expr.index).result;
      case 'import':
        return importValue(this, frame.file, expr, false);
      case 'global':
        return globalName(this, frame.file, expr.name);
      case 'parameter':
        return parameterValue(this, frame.frameOf(expr.scope), expr.index);
      case 'pattern':
        return expr;
      case 'constant':
        return expr.value;
      case 'this':
        return selfOf(this, frame, expr.scope);
      case 'super':
        return superOf(this, frame, expr.scope);
      case 'function':
        return { kind: 'function', file: frame.file, scope: expr.scope, closure: frame };
      case 'class':
        return this.classAt(frame, expr.index);
      case 'object':
        return objectValue(this, expr.properties, frame);
      case 'array':
        return arrayValue(this, expr.items, frame);
      case 'template':
        return joinedValue(expr.parts.map((part) => this.evaluate(part, frame)));
      case 'index':
        return indexOf(this, this.evaluate(expr.object, frame), this.evaluate(expr.key, frame));
      case 'spread':
        return itemOf(this.evaluate(expr.value, frame));
      case 'item':
        return itemOf(this.evaluate(expr.of, frame));
      case 'conditional':
        return conditionalValue(this, expr, frame);
      case 'binary':
        return binaryValue(this, expr, frame);
      case 'among':
        return UNKNOWN;
      case 'not': {
        const truth = truthOf(this.evaluate(expr.value, frame));
        return truth === undefined ? UNKNOWN : !truth;
      }
      case 'choice':
        return choice(expr.options.map((option) => this.evaluate(option, frame)));
      case 'typed':
        return withDeclaredType(this, this.evaluate(expr.value, frame), this.evaluate(expr.type, frame));
      case 'instance':
        return this.instance(expr.of, expr.args, frame);
      case 'list':
        return arrayOf([], this.evaluate(expr.item, frame));
      case 'result':
        return returnTypeOf(this, this.evaluate(expr.of, frame));
      case 'generic':
        return genericValue(this, frame, expr);
    }
  }

  private instance(of: Expr, args: Expr[] | undefined, frame: Frame): Value {
    return mapKnown(this.evaluateType(of, frame), (type) => {
      // The name of a type alias already stands for a value of that type.
      if (!is(type, 'class') && !(is(type, 'external') && (type.name !== undefined || type.path === '' || type.call)))
        return type;
      const typeArgs = args?.map((arg) => this.evaluate(arg, frame));
      if (is(type, 'class')) return typeArgs ? { kind: 'instance', class: type, typeArgs } : instanceOf(type);
      if (type.name === 'Annotated' && typeArgs?.[0] !== undefined) return known(typeArgs[0]);
      return externalStep(type, '<>', { typeArgs });
    });
  }
}
