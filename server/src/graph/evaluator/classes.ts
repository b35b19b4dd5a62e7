import type { MemberFact } from '../../model/code-facts';
import type { Call } from './call';
import { withDeclaredType } from './declared-types';
import type { Evaluator } from './evaluator';
import { type Arguments, Frame } from './frame';
import {
  type ClassValue,
  externalMember,
  externalStep,
  type ExternalValue,
  type InstanceValue,
  is,
  optionsOf,
  UNKNOWN,
  type Value,
} from './values';

const MAX_LAYERS = 24;

/** The part of an instance that one class of its ancestry provides. */
export interface Layer {
  class: ClassValue;
  typeArgs: Value[] | undefined;
  /** That class's constructor, as it ran for this instance. */
  frame: Frame;
}

export interface Ancestry {
  layers: Layer[];
  /** How many layers have had their bases added. */
  expanded: number;
  /** Bases that are not the project's classes. */
  others: Value[];
  members: Map<string, Value | undefined>;
}

/** An instance of which nothing is known but its class. */
export function instanceOf(value: ClassValue): InstanceValue {
  const plainInstances = (value.closure.plainInstances ??= new Map());
  let instance = plainInstances.get(value);
  if (!instance) plainInstances.set(value, (instance = { kind: 'instance', class: value }));
  return instance;
}

function ancestryOf({ ancestries }: Evaluator, instance: InstanceValue): Ancestry {
  let ancestry = ancestries.get(instance);
  if (!ancestry) {
    const layers = [layerOf(instance, instance.class, instance.typeArgs, instance.creation)];
    ancestries.set(instance, (ancestry = { layers, expanded: 0, others: [], members: new Map() }));
  }
  return ancestry;
}

function layerOf(
  self: InstanceValue,
  of: ClassValue,
  typeArgs: Value[] | undefined,
  args: Arguments | undefined,
): Layer {
  const { construct, scope } = of.facts;
  const closure = of.closure.frameOf(scope);
  const frame =
    construct === undefined ? closure : new Frame(of.file, construct, closure, { args, self, caller: self.creation });
  return { class: of, typeArgs, frame };
}

/** The instance's class and then its ancestors, each found only when the one before it did not suffice. */
export function* layersOf(evaluator: Evaluator, instance: InstanceValue): Generator<Layer> {
  const ancestry = ancestryOf(evaluator, instance);
  const { layers } = ancestry;
  for (let at = 0; at < MAX_LAYERS; at++) {
    while (at >= layers.length && ancestry.expanded < layers.length) {
      addBases(evaluator, instance, ancestry, ancestry.expanded++);
    }
    const layer = layers[at];
    if (!layer) return;
    yield layer;
  }
}

function addBases(evaluator: Evaluator, instance: InstanceValue, ancestry: Ancestry, position: number): void {
  const { layers } = ancestry;
  const seen = new Set(layers.map((layer) => layer.class.facts));
  const { bases, others } = basesOf(evaluator, instance, layers[position] as Layer);
  ancestry.others.push(...others);
  if (bases.length <= 1) {
    layers.push(...bases.filter((base) => !seen.has(base.class.facts)));
    return;
  }

  // With several bases, a class comes after all that derive from it, as in Python's method resolution order.
  const above: { layer: Layer; others: Value[] }[] = [];
  const visit = (layer: Layer): void => {
    if (seen.has(layer.class.facts) || seen.size > 2 * MAX_LAYERS) return;
    seen.add(layer.class.facts);
    const own = basesOf(evaluator, instance, layer);
    own.bases.toReversed().forEach(visit);
    above.unshift({ layer, others: own.others });
  };
  bases.toReversed().forEach(visit);
  layers.push(...above.map(({ layer }) => layer));
  ancestry.others.push(...above.flatMap((it) => it.others));
  ancestry.expanded = layers.length;
}

/** What a class extends directly: the project's classes, and all else. */
function basesOf(
  evaluator: Evaluator,
  instance: InstanceValue,
  { class: derived, frame }: Layer,
): { bases: Layer[]; others: Value[] } {
  const superCall = superCallOf(evaluator, derived, frame);
  const args = frame.args && (superCall ?? frame.args);
  const bases: Layer[] = [];
  const others: Value[] = [];
  for (const base of derived.facts.extends.flatMap((expr) => optionsOf(evaluator.evaluate(expr, frame)))) {
    const of = is(base, 'instance') ? base.class : is(base, 'class') ? base : undefined;
    if (of) bases.push(layerOf(instance, of, is(base, 'instance') ? base.typeArgs : undefined, superCall ?? args));
    else if (is(base, 'external')) {
      const constructor = base.path.endsWith('<>') && base.parent ? base.parent : base;
      const call = superCall ?? instance.creation;
      others.push(externalStep(constructor, call ? '()' : '<>', { call, typeArgs: base.typeArgs }));
    } else others.push(base);
  }
  return { bases, others };
}

function superCallOf(evaluator: Evaluator, { file, facts }: ClassValue, frame: Frame): Call | undefined {
  if (facts.construct === undefined) return undefined;
  const index = file.scope(facts.construct).calls.find((at) => {
    const { form, callee } = file.code.calls[at] ?? {};
    return form === 'super' || (typeof callee === 'object' && callee?.kind === 'member' && callee.name === '__init__');
  });
  return index === undefined ? undefined : evaluator.callAt(frame, index);
}

/**
 * The library classes that an instance or class descends from, each as the instance that its `super(...)` makes:
 * `Router()` with that call, or `Model<>` where there is none.
 */
export function externalBases(evaluator: Evaluator, value: InstanceValue | ClassValue): ExternalValue[] {
  return otherBases(evaluator, value.kind === 'class' ? instanceOf(value) : value).filter((base) =>
    is(base, 'external'),
  );
}

function otherBases(evaluator: Evaluator, instance: InstanceValue): Value[] {
  Array.from(layersOf(evaluator, instance));
  return ancestryOf(evaluator, instance).others;
}

export function instanceMember(evaluator: Evaluator, instance: InstanceValue, name: string): Value | undefined {
  const { members } = ancestryOf(evaluator, instance);
  if (members.has(name)) return members.get(name);
  members.set(name, UNKNOWN);
  const declared = findMember(evaluator, instance, name);
  const told = is(declared, 'external')
    ? evaluator.libraries.inheritedMember({ evaluator, instance, declared }, name)
    : undefined;
  members.set(name, told ?? declared);
  return told ?? declared;
}

export function classMember(evaluator: Evaluator, value: ClassValue, name: string): Value | undefined {
  const isName = name === value.file.semantics.classNameMember;
  if (isName && !value.facts.members.some((it) => it.static && it.name === name)) return value.facts.name;
  return name === 'prototype' ? instanceOf(value) : findMember(evaluator, value, name);
}

/** The declaration of a member, skipping the layers up to and including the class `above`. */
export function declaredMember(
  evaluator: Evaluator,
  holder: InstanceValue | ClassValue,
  name: string,
  above?: ClassValue,
): { layer: Layer; member: MemberFact } | undefined {
  const isStatic = holder.kind === 'class';
  let isSkipping = above !== undefined;
  let assigned: { layer: Layer; member: MemberFact } | undefined;
  for (const layer of layersOf(evaluator, isStatic ? instanceOf(holder) : holder)) {
    const { facts, file } = layer.class;
    const member = isSkipping
      ? undefined
      : facts.members.find(
          (it) => it.name === name && (file.semantics.sharesClassMembers || Boolean(it.static) === isStatic),
        );
    if (member && (member.symbol !== undefined || file.semantics.assignmentDeclaresField(file.path))) {
      return assigned && member.type === undefined ? assigned : { layer, member };
    }
    if (member) assigned ??= { layer, member };
    if (facts === above?.facts) isSkipping = false;
  }
  return assigned;
}

export function findMember(
  evaluator: Evaluator,
  holder: InstanceValue | ClassValue,
  name: string,
  above?: ClassValue,
): Value | undefined {
  const found = declaredMember(evaluator, holder, name, above);
  if (found) return memberValue(evaluator, holder, found.layer, found.member);
  if (holder.kind === 'instance' && (name === 'constructor' || name === '__class__')) return holder.class;
  for (const base of otherBases(evaluator, holder.kind === 'class' ? instanceOf(holder) : holder)) {
    if (is(base, 'external')) {
      if (/^(Generic|ABC|Protocol|object)$/.test(base.parent?.name ?? '')) continue;
      return externalMember(holder.kind === 'class' ? (base.parent ?? base) : base, name, holder);
    }
    const member = evaluator.ownMember(base, name);
    if (member !== undefined) return member;
  }
  return undefined;
}

export function memberValue(
  evaluator: Evaluator,
  self: InstanceValue | ClassValue,
  layer: Layer,
  member: MemberFact,
): Value {
  const value = member.value === undefined ? UNKNOWN : evaluator.evaluate(member.value, layer.frame);
  if (member.kind === 'field') {
    const isSeenMade = is(value, 'instance') && value.creation && layer.class.file.semantics.typesAreHints;
    if (member.type === undefined || is(value, 'function') || isSeenMade) return value;
    return withDeclaredType(evaluator, value, evaluator.evaluate(member.type, layer.frame));
  }
  if (!is(value, 'function')) return value;
  // A class method's `cls` is the class, however it was reached.
  const method = { ...value, self: member.static && self.kind === 'instance' ? self.class : self };
  return member.kind === 'getter' ? evaluator.invoke(method, { count: 0, at: () => undefined }) : method;
}
